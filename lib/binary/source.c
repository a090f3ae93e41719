// SPDX-License-Identifier: GPL-2.0
#include "binary/source.h"

#include <dwarf.h>
#include <string.h>

#include "base/text.h"
#include "binary/demangle.h"

/* Units spell one file in different ways, and the file need not exist here. */
static const char *plain_path(struct pool *pool, const char *dir, const char *name)
{
	struct pool *scratch = pool_new(NULL);
	const bool whole = !dir || *name == '/' || starts_with(name, dir);
	const char *path = whole ? name : pool_printf(scratch, "%s/%s", dir, name);
	const struct strings parts = split(scratch, path, "/");
	struct text plain = { .pool = scratch };
	size_t kept = 0;

	for (size_t i = 0; i < parts.count; i++) {
		if (equal(parts.items[i], ".."))
			kept -= kept > 0;
		else if (!equal(parts.items[i], "."))
			parts.items[kept++] = parts.items[i];
	}
	for (size_t i = 0; i < kept; i++)
		text_printf(&plain, "%s%s", i || *path == '/' ? "/" : "", parts.items[i]);
	path = pool_strdup(pool, text_string(&plain));
	pool_free(scratch);
	return path;
}

static const char *file_of(struct pool *pool, Dwarf_Die *unit, size_t number)
{
	Dwarf_Attribute dir;
	Dwarf_Files *files;
	const char *name;

	if (dwarf_getsrcfiles(unit, &files, NULL))
		return NULL;
	name = dwarf_filesrc(files, number, NULL, NULL);
	if (!name)
		return NULL;
	return plain_path(pool, dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &dir)),
			  name);
}

static bool is_discarded(const struct unit *unit, const struct statement *row);

/* False if the row is not of live code. */
static bool read_row(const struct unit *unit, Dwarf_Line *line, struct statement *row)
{
	const struct statements *all = unit->statements;
	Dwarf_Files *files;
	Dwarf_Addr address;
	size_t file;
	int number;

	if (dwarf_lineaddr(line, &address) || dwarf_lineno(line, &number) || number < 0 ||
	    dwarf_line_file(line, &files, &file) || file >= all->nr_files)
		return false;
	*row = (struct statement){ address + unit->bias,
				   { all->files[file], (unsigned int)number } };
	return object_is_code(unit->object, row->address) && !is_discarded(unit, row);
}

static void add_statement(struct unit *unit, Dwarf_Line *line)
{
	struct statements *all = unit->statements;
	bool begins = false, ends = true;
	struct statement row;

	dwarf_linebeginstatement(line, &begins);
	dwarf_lineendsequence(line, &ends);
	if (begins && !ends && read_row(unit, line, &row) && row.source.line)
		*PUSH(unit->object->pool, all->items, all->count) = row;
}

const struct statements *unit_statements(struct unit *unit)
{
	struct pool *pool = unit->object->pool;
	size_t nr_files, nr_rows;
	struct statements *all;
	Dwarf_Files *files;
	Dwarf_Lines *rows;

	if (unit->statements)
		return unit->statements;
	all = unit->statements = pool_alloc(pool, sizeof(*all));
	if (dwarf_getsrcfiles(&unit->die, &files, &nr_files) ||
	    dwarf_getsrclines(&unit->die, &rows, &nr_rows)) {
		if (dwarf_hasattr(&unit->die, DW_AT_stmt_list))
			note_unreadable(unit->object, "a line table");
		return all;
	}
	for (size_t i = 0; i < nr_files; i++)
		*PUSH(pool, all->files, all->nr_files) = file_of(pool, &unit->die, i);
	for (size_t i = 0; i < nr_rows; i++)
		add_statement(unit, dwarf_onesrcline(rows, i));
	return all;
}

/* How many last components two paths share; SIZE_MAX if they are one path. */
static size_t shared_components(const char *a, const char *b)
{
	size_t i = strlen(a), j = strlen(b), count = 0;

	for (; i && j && a[i - 1] == b[j - 1]; i--, j--)
		count += a[i - 1] == '/';
	if (!i && !j)
		return SIZE_MAX;
	return count + ((!i && b[j - 1] == '/') || (!j && a[i - 1] == '/'));
}

/*
 * Under LTO, the linker's run names the files of the line table and the compiler's run those of the
 * declarations, perhaps from another folder or with another -ffile-prefix-map.
 */
static const char *as_unit_spells(struct unit *unit, const char *path)
{
	const struct statements *all = unit_statements(unit);
	const char *best = path;
	size_t most = 0;

	for (size_t i = 0; path && i < all->nr_files && most != SIZE_MAX; i++) {
		const size_t shared = all->files[i] ? shared_components(all->files[i], path) : 0;

		if (shared > most) {
			most = shared;
			best = all->files[i];
		}
	}
	return best;
}

/* Not dwarf_decl_file(): in elfutils 0.188 that takes DWARF 5's file 0 for no file. */
static struct source_line line_of(const struct instance *instance, unsigned int file_attribute,
				  unsigned int line_attribute)
{
	struct unit *unit = instance->unit;
	Dwarf_Die die = instance->die, owner;
	struct source_line source = { 0 };
	Dwarf_Attribute attribute;
	Dwarf_Word line, file;

	/* Go 1.19 gives a function a file, but no line. */
	if (!dwarf_formudata(dwarf_attr_integrate(&die, line_attribute, &attribute), &line))
		source.line = (unsigned int)line;
	if (dwarf_formudata(dwarf_attr_integrate(&die, file_attribute, &attribute), &file))
		return (struct source_line){ 0 };
	/* The number counts in the unit that has the attribute: under LTO and dwz, another. */
	if (attribute.cu == unit->die.cu && file < unit_statements(unit)->nr_files)
		source.file = unit->statements->files[file];
	else if (dwarf_cu_die(attribute.cu, &owner, NULL, NULL, NULL, NULL, NULL, NULL))
		source.file = as_unit_spells(unit, file_of(unit->object->pool, &owner, file));
	return source;
}

/* Looked up when first needed, since that reads the unit's whole line table. */
static const struct instance *with_lines(const struct instance *instance)
{
	struct instance *cache = (struct instance *)instance;

	if (!cache->has_lines) {
		cache->declared = line_of(instance, DW_AT_decl_file, DW_AT_decl_line);
		cache->called = line_of(instance, DW_AT_call_file, DW_AT_call_line);
		cache->has_lines = true;
	}
	return instance;
}

struct source_line instance_declared(const struct instance *instance)
{
	return with_lines(instance)->declared;
}

struct source_line instance_called(const struct instance *instance)
{
	return with_lines(instance)->called;
}

bool same_line(struct source_line a, struct source_line b)
{
	return a.line == b.line && equal(a.file, b.file);
}

/* The instantiations of a template differ only so. The variants of a constructor do not. */
static bool signatures_differ(const char *a, const char *b)
{
	struct pool *pool;
	bool differ;

	if (!a || !b || equal(a, b) || !is_mangled(a) || !is_mangled(b))
		return false;
	pool = pool_new(NULL);
	differ = !equal(demangle(pool, a, SPELLING_FULL), demangle(pool, b, SPELLING_FULL));
	pool_free(pool);
	return differ;
}

bool same_function(const struct instance *a, const struct instance *b)
{
	return equal(a->name, b->name) && same_line(instance_declared(a), instance_declared(b)) &&
	       !signatures_differ(a->linkage_name, b->linkage_name);
}

bool file_is_named(const char *path, const char *name)
{
	const char *tail;

	while (starts_with(name, "./") || starts_with(name, "../"))
		name = strchr(name, '/') + 1;
	if (!path || !ends_with(path, name))
		return false;
	tail = path + strlen(path) - strlen(name);
	return tail == path || tail[-1] == '/';
}

static bool is_outlined(const struct instance *instance)
{
	const struct symbol *symbol =
		instance->caller ? NULL : symbol_at(instance->unit->object, instance->entry);

	return piece_of(symbol ? symbol->name : instance->name) == PIECE_OUTLINED;
}

static bool is_lambda(const struct instance *instance)
{
	return equal(instance->name, "operator()");
}

/* Whether @declared is above @source, and nearer to it than @rival, whose file may be NULL. */
static bool is_nearer_line(struct source_line declared, struct source_line rival,
			   struct source_line source)
{
	return declared.line <= source.line && equal(declared.file, source.file) &&
	       (!rival.file || declared.line > rival.line);
}

/* No attribute tells. gcc's names do; clang's do not, but it gives the line of the region. */
static const struct instance *find_source(const struct instance *outlined)
{
	const struct unit *unit = outlined->unit;
	const struct source_line own = instance_declared(outlined);
	const char *suffix = clone_suffix(outlined->name);
	struct pool *pool = pool_new(NULL);
	const char *stem =
		suffix ? pool_strndup(pool, outlined->name, (size_t)(suffix - outlined->name)) :
			 outlined->name;
	const struct instance *found = outlined;
	struct source_line nearest = { 0 };

	for (size_t i = 0; i < unit->count; i++) {
		const struct instance *other = unit->instances[i];

		if ((own.line ? is_nearer_line(instance_declared(other), nearest, own) &&
					!is_lambda(other) :
				instance_is_called(other, stem)) &&
		    !is_outlined(other)) {
			found = other;
			nearest = instance_declared(other);
		}
	}
	pool_free(pool);
	return found;
}

const struct instance *instance_source(const struct instance *instance)
{
	if (!instance->source)
		((struct instance *)instance)->source =
			is_outlined(instance) ? find_source(instance) : instance;
	return instance->source;
}

/* Where the text of @instance starts; nowhere if it is NULL. */
static struct source_line text_start(const struct instance *instance)
{
	if (!instance)
		return (struct source_line){ 0 };
	return instance_declared(instance_declared(instance).line ? instance :
								    instance_source(instance));
}

/* Whether @instance is declared above @source, and nearer to it than @rival, which may be NULL. */
static bool is_nearer(const struct instance *instance, const struct instance *rival,
		      struct source_line source)
{
	return is_nearer_line(text_start(instance), text_start(rival), source);
}

/* Of @rival and the functions in the code of @inner's host, the one declared nearest above. */
static const struct instance *nearest_beside(const struct instance *inner,
					     const struct instance *rival,
					     struct source_line source)
{
	const struct instance *host = instance_host(inner);

	for (size_t i = host->index; i < host->end; i++) {
		const struct instance *other = host->unit->instances[i];

		if (instance_host(other) == host && is_nearer(other, rival, source))
			rival = other;
	}
	return rival;
}

/* Of @inner and those that it is inlined into, the one declared nearest above; or NULL. */
static const struct instance *nearest_around(const struct instance *inner,
					     struct source_line source)
{
	const struct instance *around = NULL;

	for (; inner; inner = inner->caller)
		if (is_nearer(inner, around, source))
			around = inner;
	return around;
}

/* As instance_holding(), but folded code has the rows of each twin, and this tells whose. */
static const struct instance *instance_of_row(const struct unit *unit, const struct statement *row)
{
	const struct instance *inner = instance_holding(unit, row->address);

	for (const struct instance *twin = inner ? instance_host(inner)->twin : NULL; twin;
	     twin = twin->twin) {
		const struct instance *nearest = nearest_beside(inner, NULL, row->source);

		if (nearest_beside(twin, nearest, row->source) != nearest)
			inner = instance_within(twin, row->address);
	}
	return inner;
}

/* libdw merges the sequences of a line table, so only its line tells which one a row is from. */
static bool is_discarded(const struct unit *unit, const struct statement *row)
{
	const struct instance *inner, *around;

	if (row->address >= unit->discarded_end)
		return false;
	inner = instance_of_row(unit, row);
	if (!inner && !unit_has_code_at(unit, row->address))
		return true;
	around = unit->overlapping.count ? nearest_around(inner, row->source) : NULL;
	/* Code with no DIE, such as the resolver of target_clones, has any line of the unit. */
	for (size_t i = 0; !inner && unit->overlapping.count && i < unit->count; i++)
		if (is_nearer(unit->instances[i], around, row->source))
			around = unit->instances[i];
	for (size_t i = 0; i < unit->overlapping.count; i++) {
		const struct instance *discarded = unit->overlapping.items[i];

		if (discarded->ranges->start <= row->address &&
		    row->address <= discarded->ranges->end &&
		    is_nearer_line(instance_declared(discarded), text_start(around), row->source))
			return true;
	}
	return false;
}

bool row_at(struct unit *unit, uint64_t address, struct statement *row)
{
	const struct instance *inner = instance_holding(unit, address), *owner;
	size_t low = 0, high;
	Dwarf_Lines *rows;

	if (!unit_statements(unit)->nr_files || dwarf_getsrclines(&unit->die, &rows, &high))
		return false;
	while (low < high) {
		const size_t middle = low + (high - low) / 2;
		Dwarf_Addr start = 0;

		dwarf_lineaddr(dwarf_onesrcline(rows, middle), &start);
		if (start + unit->bias <= address)
			low = middle + 1;
		else
			high = middle;
	}
	while (low--) {
		Dwarf_Line *line = dwarf_onesrcline(rows, low);
		bool ends = true;

		if (!read_row(unit, line, row))
			continue;
		owner = inner && instance_host(inner)->twin ? instance_of_row(unit, row) : NULL;
		if (!owner || instance_host(owner) == instance_host(inner))
			return !dwarf_lineendsequence(line, &ends) && !ends;
	}
	return false;
}

/* DWARF has no last line for a function, so a line is in the one declared nearest above it. */
const struct instance *statement_owner(const struct unit *unit, const struct statement *statement,
				       bool *certain)
{
	const struct instance *inner = instance_of_row(unit, statement);
	const struct instance *around = nearest_around(inner, statement->source);
	const struct instance *before = NULL, *nearest;

	*certain = false;
	if (!inner)
		return NULL;
	nearest = nearest_beside(inner, around, statement->source);
	/* A last statement with no code begins where the next function does, and is in neither. */
	if (statement->address == instance_host(inner)->entry)
		before = instance_holding(unit, statement->address - 1);
	if (before && nearest_beside(before, nearest, statement->source) != nearest)
		return NULL;
	/* A lambda is declared inside its caller, whose lines go on below it. */
	if (around && nearest != around && is_lambda(nearest))
		return around;
	*certain = around && nearest == around;
	return nearest;
}

unsigned int instance_last_line(const struct instance *instance)
{
	const struct statements *all = unit_statements(instance->unit);
	unsigned int last = text_start(instance).line;
	bool certain;

	for (size_t i = 0; last && i < all->count; i++) {
		const struct statement *statement = &all->items[i];

		if (statement->source.line > last && instance_holds(instance, statement->address) &&
		    statement_owner(instance->unit, statement, &certain) == instance)
			last = statement->source.line;
	}
	return last;
}

bool statement_is_shared(struct unit *unit, const struct statement *statement)
{
	const struct statements *all = unit_statements(unit);
	const struct instance *entered = instance_entered_at(unit->object, statement->address);
	const struct statement *other = statement;

	if (entered && !same_line(instance_declared(entered), statement->source))
		return true;
	while (other > all->items && other[-1].address == statement->address)
		other--;
	for (; other < all->items + all->count && other->address == statement->address; other++)
		if (!same_line(other->source, statement->source))
			return true;
	return false;
}
