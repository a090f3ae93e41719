// SPDX-License-Identifier: GPL-2.0
#include "raw_fields.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "trace_instance.h"
#include "record/tracefs.h"

struct field {
	size_t offset, size, element_size;
	bool is_string, is_signed;
};

const char *event_format(struct pool *pool, const struct probe *probe)
{
	return file_read(pool, event_file(pool, TRACEFS, probe, "format"), NULL);
}

static size_t number_after(const char *text, const char *label)
{
	const char *found = strstr(text, label);

	return found ? strtoul(found + strlen(label), NULL, 10) : 0;
}

/* field:TYPE NAME;  offset:N;  size:N;  signed:N;  with brackets after the name of an array */
static bool find_field(struct pool *pool, const char *format, const char *name, struct field *field)
{
	const char *at = strstr(format, pool_printf(pool, " %s;", name)) ?:
				 strstr(format, pool_printf(pool, " %s[", name));
	const char *type = at ? memrchr(format, ':', (size_t)(at - format)) : NULL;

	if (!type++)
		return false;
	field->offset = number_after(at, "offset:");
	field->size = number_after(at, "size:");
	field->is_signed = number_after(at, "signed:");
	field->is_string = starts_with(type, "__data_loc");
	/* The types of arguments are named for their bits, as u16 is. */
	field->element_size = field->is_string ? sizeof(uint32_t) : strtoul(type + 1, NULL, 10) / 8;
	if (!field->element_size)
		field->element_size = field->size;
	return field->size;
}

static uint64_t element(const uint8_t *at, size_t size, bool is_signed)
{
	union {
		uint8_t u8;
		uint16_t u16;
		uint32_t u32;
		uint64_t u64;
	} copy = { .u64 = 0 };

	memcpy(&copy, at, size < sizeof(copy) ? size : sizeof(copy));
	if (size == 1)
		return is_signed ? (uint64_t)(int8_t)copy.u8 : copy.u8;
	if (size == 2)
		return is_signed ? (uint64_t)(int16_t)copy.u16 : copy.u16;
	if (size == 4)
		return is_signed ? (uint64_t)(int32_t)copy.u32 : copy.u32;
	return copy.u64;
}

/* A string's field holds its length, with the NUL, above its offset. */
static void print_string(struct text *text, const struct raw_sample *sample, uint32_t location)
{
	const size_t offset = location & 0xffff, len = location >> 16;

	if (!len)
		text_printf(text, "(fault)");
	else if (offset + len > sample->size || sample->data[offset + len - 1])
		text_printf(text, "(%zu bytes that do not end in NUL within the sample)", len);
	else
		text_printf(text, "\"%s\"", sample->data + offset);
}

const char *field_text(struct pool *pool, const struct raw_sample *sample, const char *name)
{
	/* How the format file's "print fmt" goes on after NAME= */
	const char *style = strstr(sample->format, pool_printf(pool, " %s=", name));
	struct text text = { .pool = pool };
	struct field field;

	if (!style || !find_field(pool, sample->format, name, &field) ||
	    field.offset + field.size > sample->size)
		return NULL;
	style += strlen(" =") + strlen(name);
	style += *style == '{';
	for (size_t at = 0; at < field.size; at += field.element_size) {
		const uint64_t value = element(sample->data + field.offset + at, field.element_size,
					       field.is_signed);

		text_printf(&text, "%s", at ? "," : "");
		if (field.is_string)
			print_string(&text, sample, (uint32_t)value);
		else if (*style == '\'')
			text_printf(&text, "'%c'", (char)value);
		else if (starts_with(style, "0x"))
			text_printf(&text, "0x%" PRIx64, value);
		else
			text_printf(&text, field.is_signed ? "%" PRId64 : "%" PRIu64, value);
	}
	return field.size > field.element_size ? pool_printf(pool, "{%s}", text.data) : text.data;
}

uint64_t field_number(struct pool *pool, const struct raw_sample *sample, const char *name)
{
	struct field field;

	if (!find_field(pool, sample->format, name, &field) ||
	    field.offset + field.size > sample->size)
		return 0;
	return element(sample->data + field.offset, field.size, field.is_signed);
}

size_t string_end(struct pool *pool, const struct raw_sample *sample, const char *name)
{
	const uint64_t location = field_number(pool, sample, name);
	struct field field;

	if (!find_field(pool, sample->format, name, &field) || !field.is_string ||
	    field.size != field.element_size)
		return 0;
	return (location & 0xffff) + (location >> 16 & 0xffff);
}
