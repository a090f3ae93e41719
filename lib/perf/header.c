// SPDX-License-Identifier: GPL-2.0
/*
 * perf script: [COMM] [PID/TID] [[CPU]] [MISC] [DATE CLOCK] [SECONDS:] [PERIOD] [EVENT:] DETAILS
 * perf trace:  [MILLISECONDS] [[CPU]] [(DURATION):] [COMM/TID] NAME(DETAILS
 */
#include "perf/header.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "base/text.h"
#include "perf/words.h"

#define NAME_CHARS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-"
#define COMM_LIMIT 15
#define ID_WIDTH 7
#define OLD_ID_WIDTH 5
#define MISC_WIDTH 5
#define MILLISECOND 1000000
#define SECOND 1000000000

enum field {
	FIELD_NONE = 0,
	FIELD_COMM = 1 << 0,
	/* An id or the period. */
	FIELD_NUMBER = 1 << 1,
	FIELD_IDS = 1 << 2,
	FIELD_CPU = 1 << 3,
	FIELD_MISC = 1 << 4,
	FIELD_DATE = 1 << 5,
	FIELD_CLOCK = 1 << 6,
	FIELD_TIME = 1 << 7,
	FIELD_EVENT = 1 << 8,
	/* A word and a colon, which prose has too. */
	FIELD_LABEL = 1 << 9,
};

/* What follows a number with three or more decimals, or NULL if there is none. */
static const char *after_time(const char *word)
{
	const size_t whole = strspn(word, DIGITS);

	if (!whole || word[whole] != '.' || strspn(word + whole + 1, DIGITS) < 3)
		return NULL;
	return word + whole + 1 + strspn(word + whole + 1, DIGITS);
}

/* @word is a time whose whole part counts units of @unit nanoseconds. */
static void take_time(const char *word, uint64_t unit, struct sample *sample)
{
	char *digit;

	sample->time = strtoull(word, &digit, 10) * unit;
	while (isdigit((unsigned char)*++digit) && (unit /= 10))
		sample->time += (uint64_t)(*digit - '0') * unit;
	sample->has_time = true;
}

/* "tid" or "pid/tid" in perf script, and "comm/tid" in perf trace. The idle task's id is 0. */
static bool take_ids(const char *word, struct sample *sample)
{
	const char *slash = memrchr(word, '/', word_length(word)), *tid = slash ? slash + 1 : word;

	if (!word_is_of(tid, DIGITS))
		return false;
	sample->tid = (pid_t)strtol(tid, NULL, 10);
	sample->pid = word + strspn(word, DIGITS) == slash ? (pid_t)strtol(word, NULL, 10) : 0;
	return true;
}

/* The length of the "group:name" at @word, or 0. */
static size_t tracepoint_length(const char *word)
{
	const size_t group = isdigit((unsigned char)*word) ? 0 : strspn(word, NAME_CHARS);
	const size_t name = group && word[group] == ':' ? strspn(word + group + 1, NAME_CHARS) : 0;

	return name ? group + 1 + name : 0;
}

static bool is_event(const char *word)
{
	return tracepoint_length(word) || starts_with(word, "cycles:") ||
	       starts_with(word, "instructions:") ||
	       (islower((unsigned char)*word) && word_has(word, "-_/"));
}

static enum field field_of(const char *word)
{
	const size_t len = word_length(word);

	if (word_is_of(word + (*word == '-'), DIGITS))
		return FIELD_NUMBER;
	if (word_is_of(word, DIGITS "-/") && word_has(word, "/") && word_has(word, DIGITS))
		return memchr(word, '/', len) == memrchr(word, '/', len) ? FIELD_IDS : FIELD_NONE;
	if (*word == '[' && len >= 5 && strspn(word + 1, DIGITS "-") == len - 2)
		return word[len - 1] == ']' ? FIELD_CPU : FIELD_NONE;
	if (word_is_of(word, "KUHGg"))
		return FIELD_MISC;
	if (len == strlen("2000-01-01") && word_is_of(word, DIGITS "-"))
		return FIELD_DATE;
	if (len > strlen("00:00:00") && word[2] == ':' && word_is_of(word, DIGITS ":."))
		return FIELD_CLOCK;
	if (len < 2 || word[len - 1] != ':')
		return FIELD_NONE;
	if (after_time(word) == word + len - 1)
		return FIELD_TIME;
	return is_event(word) ? FIELD_EVENT : FIELD_LABEL;
}

/* Where the padding ends that perf puts after the field at @word, which is padded from @start. */
static const char *after_field(const char *start, const char *word, enum field field)
{
	const char *end = word + word_length(word), *next = skip_blanks(end), *padded = end;

	/* It may be the weight and not a comm, and then no blank of its own follows. */
	if (word_is_hex(word) && word_width(start, word) == ADDRESS_WIDTH)
		return end;
	if (field == FIELD_IDS) {
		const char *slash = strchr(word, '/');

		padded = slash + 1 + (slash - start >= ID_WIDTH ? ID_WIDTH : OLD_ID_WIDTH);
	} else if (field == FIELD_MISC) {
		padded = word + MISC_WIDTH;
	}
	padded = (padded > end ? padded : end) + 1;
	return padded < next ? padded : next;
}

const char *header_find_time(const char *word, const char *end)
{
	for (; word < end; word = next_word(word))
		if (after_time(word) && field_of(word) == FIELD_TIME)
			return word;
	return NULL;
}

/* Returns the fields that it found. */
static unsigned int take_fields(struct pool *pool, const char *end, struct header *header)
{
	const char *first = skip_blanks(header->rest), *time = header_find_time(first, end);
	struct sample *sample = &header->sample;
	unsigned int found = 0;
	bool has_ids = false;

	for (const char *word = first; word < end && !sample->event; word = next_word(word)) {
		const size_t len = word_length(word);
		const bool in_comm = time ? word < time :
					    word + len <= first + COMM_LIMIT &&
						     word_width(first, word) <= len + 1;
		enum field field = field_of(word);

		if (in_comm && *word != '/' &&
		    (!field || (field >= FIELD_EVENT && time) ||
		     (field == FIELD_LABEL && *next_word(word))))
			field = FIELD_COMM;
		if (!field || (word > first && word > (time ?: first) && word_is_hex(word) &&
			       word_width(header->rest, word) >= ADDRESS_WIDTH))
			break;
		if (field == FIELD_IDS || (field == FIELD_NUMBER && (time ? in_comm : !has_ids)))
			has_ids |= take_ids(word, sample);
		if (word == time)
			take_time(word, SECOND, sample);
		if (field >= FIELD_EVENT) {
			const size_t name = tracepoint_length(word);

			sample->event = pool_strndup(pool, word, name ?: len - 1);
			sample->details = trim(pool_strdup(pool, word + len));
		}
		found |= field;
		header->rest = after_field(header->rest, word, field);
	}
	return found;
}

/* "(4011d6)", or for a return probe "(4011d6 <- 401200)". */
static bool is_probe_address(const char *text)
{
	const size_t len = *text == '(' ? strspn(text + 1, HEX_DIGITS) : 0;

	return len >= 4 && (text[1 + len] == ')' || starts_with(text + 1 + len, " <- "));
}

static enum likelihood rate_fields(unsigned int found, const char *text,
				   const struct header *header)
{
	const char *rest = skip_blanks(header->rest), *first = skip_blanks(text);
	const bool data = word_is_hex(rest) && word_width(header->rest, rest) >= ADDRESS_WIDTH;
	const bool only_fields = !*rest, padded = ends_with(text, " ");
	const bool assigns = word_has(rest, "=") && *rest != '=';

	if (found & FIELD_TIME || (found & FIELD_DATE && found & FIELD_CLOCK && padded) ||
	    is_probe_address(rest))
		return HEADER_CERTAIN;
	if ((found & FIELD_CPU && strstr(text, "[0")) ||
	    (found & FIELD_IDS && found & (FIELD_EVENT | FIELD_LABEL)))
		return HEADER_CERTAIN;
	if (found & FIELD_EVENT && (only_fields || assigns || data) &&
	    (found & FIELD_NUMBER || padded || tracepoint_length(header->sample.event)))
		return HEADER_CERTAIN;
	if (only_fields && (found & FIELD_CPU || (padded && found & (FIELD_IDS | FIELD_NUMBER)) ||
			    (padded && first > text && strlen(text) == COMM_LIMIT + 2)))
		return HEADER_CERTAIN;
	if (found & (FIELD_EVENT | FIELD_IDS | FIELD_CPU) || assigns || *first == '/' || data ||
	    !fnmatch("*(*)* = *", first, 0))
		return HEADER_POSSIBLE;
	if (!only_fields || !word_has(first, NAME_CHARS) || equal(first, "-- "))
		return HEADER_UNLIKELY;
	return padded || found & ~(FIELD_COMM | FIELD_LABEL) ||
			       (!*next_word(first) && !strchr(",.:!?", first[strlen(first) - 1])) ?
		       HEADER_POSSIBLE :
		       HEADER_UNLIKELY;
}

/* Takes "group:name/terms/(", "syscall(", "minfault [" or "... [continued]". */
static bool take_call(struct pool *pool, const char *word, struct sample *sample)
{
	const size_t len = tracepoint_length(word);
	const char *open = word + strcspn(word, "(" BLANKS);

	if (len && *open == '(' && strchr("(/:", word[len])) {
		sample->event = pool_strndup(pool, word, len);
		sample->details = trim(pool_strdup(pool, open));
		return true;
	}
	return (*open == '(' && open > word && open == word + strspn(word, NAME_CHARS)) ||
	       starts_with(word, "minfault [") || starts_with(word, "majfault [") ||
	       starts_with(word, "... [continued]");
}

static bool parse_traced(struct pool *pool, const char *word, const char *end,
			 struct header *header)
{
	const bool timed = after_time(word) == word + word_length(word);
	struct sample sample = { 0 };
	const char *comm, *close;
	bool stamped = timed, has_ids = false;

	if (timed)
		take_time(word, MILLISECOND, &sample);
	if (timed || starts_with(word, "? "))
		word = next_word(word);
	if (field_of(word) == FIELD_CPU)
		word = next_word(word);
	close = *word == '(' ? word + 1 + strspn(word + 1, DIGITS " .ms") : "";
	if (starts_with(close, "): ")) {
		word = next_word(close);
		stamped = true;
	}
	/* A comm may look like a call, but its word ends in the thread's id. */
	for (comm = word; word < end; word = next_word(word)) {
		const bool after_ids = has_ids;

		has_ids |= take_ids(word, &sample);
		if ((after_ids || (word == comm && !has_ids)) && take_call(pool, word, &sample))
			break;
		if (word > comm + COMM_LIMIT)
			return false;
	}
	if (word >= end ||
	    !(stamped || sample.event || (has_ids && memchr(comm, '/', (size_t)(word - comm)))))
		return false;
	*header = (struct header){ HEADER_CERTAIN, .traced = true, .rest = word, .sample = sample };
	return true;
}

struct header header_parse(struct pool *pool, const char *text, const char *end)
{
	struct header header = { .rest = text };

	if (parse_traced(pool, skip_blanks(text), end, &header))
		return header;
	header.only_details = is_probe_address(skip_blanks(text));
	header.likelihood = rate_fields(header.only_details ? 0 : take_fields(pool, end, &header),
					text, &header);
	return header;
}
