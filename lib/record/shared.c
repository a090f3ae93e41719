// SPDX-License-Identifier: GPL-2.0
/*
 * Each event has a file of notes, on which its users hold a shared lock. Notes are read and added
 * under a lock on their folder. They have these lines:
 *
 *	DEVICE-INODE            sites are being added in that file
 *	DEVICE-INODE OFFSET...  and these they are
 *	opened                  the event takes no more sites
 *	deleted
 */
#include "record/shared.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lock.h"
#include "record/tracefs.h"

/* The sites in one file. */
struct share {
	const char *path;
	/* Its two lines in the notes. */
	const char *file;
	struct text line;
};

struct request {
	struct share *shares;
	size_t count;
	/* The events' names are this and a number. */
	const char *stem;
	const char *arguments;
	bool on_return;
};

struct membership {
	const struct sharing *sharing;
	const char *name, *notes;
	int fd;
	bool opened;
};

static struct share *share_of(struct pool *pool, struct request *request, const char *path)
{
	struct share *share;
	const char *file;
	struct stat st;

	if (stat(path, &st)) {
		error_set(errno, "cannot probe %s", path);
		return NULL;
	}
	file = pool_printf(pool, "%ju-%ju", (uintmax_t)st.st_dev, (uintmax_t)st.st_ino);
	for (size_t i = 0; i < request->count; i++)
		if (equal(request->shares[i].file, file))
			return &request->shares[i];
	share = PUSH(pool, request->shares, request->count);
	*share = (struct share){ .path = path, .file = file, .line.pool = pool };
	text_printf(&share->line, "%s", file);
	return share;
}

static int add_sites(struct pool *pool, struct request *request, const struct sites *sites)
{
	for (const struct site *site = sites->items; site < sites->items + sites->count; site++) {
		struct share *share = share_of(pool, request, site->path);

		if (!share)
			return -1;
		if (site->semaphore || !equal(site->arguments ?: "", request->arguments))
			return error_set(
				0, "a shared event has one list of arguments, and no semaphore");
		text_printf(&share->line, " 0x%" PRIx64, site->offset);
	}
	return 0;
}

static int lock_notes(struct pool *pool, const struct sharing *sharing)
{
	int fd;

	mkdir(sharing->folder, 0700);
	fd = pool_fd(pool, open(sharing->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
	return fd < 0 ? error_set(errno, "cannot open %s", sharing->folder) :
			lock_take(fd, LOCK_EX, sharing->folder);
}

static bool fits(const struct request *request, const char *const *notes)
{
	for (size_t i = 0; i < request->count; i++)
		if (!list_has(notes, request->shares[i].line.data) &&
		    (list_has(notes, request->shares[i].file) || list_has(notes, "opened")))
			return false;
	return !list_has(notes, "deleted");
}

/* tracefs cannot quote a path, so it gets that of a link. */
static int append(struct pool *pool, const struct membership *member, const struct share *share,
		  const struct request *request)
{
	const char *link = pool_printf(pool, "%s.%s", member->notes, share->file);
	const struct strings words = split(pool, share->line.data, " ");
	struct text definitions = { .pool = pool };

	for (size_t i = 1; i < words.count; i++)
		text_printf(&definitions, "%c:%s/%s %s:%s %s\n", request->on_return ? 'r' : 'p',
			    member->sharing->group, member->name, link, words.items[i],
			    request->arguments);
	if (symlink(share->path, link))
		return error_set(errno, "cannot make %s", link);
	if (file_append(member->notes, pool_printf(pool, "%s\n", share->file)) ||
	    tracefs_define(UPROBE_EVENTS, definitions.data) ||
	    file_append(member->notes, pool_printf(pool, "%s\n", share->line.data)))
		return error_wrap("cannot probe %s", share->path);
	return 0;
}

static bool is_called(const char *definition, const char *name)
{
	return starts_with(strchr(definition, ':') ?: "", name);
}

/* The run deletes what this fails to. Sooner is better, since perf probe reads every site. */
static void leave(void *arg)
{
	const struct membership *member = arg;
	struct pool *pool = pool_new(NULL), *locked = pool_new(pool);
	const bool last = !lock_notes(locked, member->sharing) && !flock(member->fd, LOCK_UN) &&
			  !flock(member->fd, LOCK_EX | LOCK_NB) &&
			  !file_append(member->notes, "deleted\n");

	pool_free(locked);
	if (last)
		tracefs_delete_if(is_called, pool_printf(pool, ":%s/%s ", member->sharing->group,
							 member->name));
	pool_free(pool);
}

/* Takes the first event that fits. One recording may need two of ours, so it is another one. */
static const struct membership *join(struct pool *locked, struct sharing *sharing,
				     const struct request *request)
{
	struct pool *pool = sharing->pool;
	struct membership *member = pool_alloc(pool, sizeof(*member));
	const char *const *notes;
	unsigned int number = 0;

	member->sharing = sharing;
	do {
		member->name = pool_printf(pool, "%s%u", request->stem, ++number);
		member->notes = pool_printf(pool, "%s/%s", sharing->folder, member->name);
		notes = split(locked, file_read(locked, member->notes, NULL) ?: "", "\n").items;
	} while (list_has(sharing->joined.items, member->name) || !fits(request, notes));
	member->opened = list_has(notes, "opened");
	member->fd = pool_fd(pool, open(member->notes, O_RDONLY | O_CREAT | O_CLOEXEC, 0644));
	if (member->fd < 0 || flock(member->fd, LOCK_SH | LOCK_NB)) {
		error_set(errno, "cannot lock %s", member->notes);
		return NULL;
	}
	strings_add(&sharing->joined, member->name);
	pool_defer(pool, leave, member);
	for (size_t i = 0; i < request->count; i++)
		if (!list_has(notes, request->shares[i].line.data) &&
		    append(locked, member, &request->shares[i], request))
			return NULL;
	return member;
}

static int mark_opened(const struct membership *member)
{
	struct pool *locked = pool_new(NULL);
	const int ret =
		lock_notes(locked, member->sharing) ?: file_append(member->notes, "opened\n");

	pool_free(locked);
	return ret;
}

static const struct probe *hold(const struct membership *member)
{
	const struct sharing *sharing = member->sharing;
	const struct probe *probe = mark_opened(member) ?
					    NULL :
					    probe_find(sharing->pool, sharing->group, member->name);

	return probe && !probe_hold(sharing->pool, probe) ? probe : NULL;
}

const struct probe *shared_probe(struct sharing *sharing, const char *name,
				 const struct sites *sites, bool on_return)
{
	const char *arguments = sites->count ? sites->items->arguments : NULL;
	struct request request = { .stem = arguments ? name :
					   on_return ? "returns" :
						       "sites",
				   .arguments = arguments ?: "",
				   .on_return = on_return };
	struct pool *locked = pool_new(NULL);
	const struct membership *member = NULL;
	const struct probe *probe;

	if (!add_sites(locked, &request, sites) && !lock_notes(locked, sharing))
		member = join(locked, sharing, &request);
	pool_free(locked);
	if (!member || member->opened)
		return member ? hold(member) : NULL;
	sharing->wait(sharing->context, FOR_ALL_SITES);
	probe = hold(member);
	sharing->wait(sharing->context, FOR_OUR_TURN);
	return probe;
}
