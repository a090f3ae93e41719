// SPDX-License-Identifier: GPL-2.0
#include "build_id.h"

const char *build_id_of(struct test *t, const char *path)
{
	const struct object *object = test_object(t, path);
	const unsigned char *bytes;
	GElf_Addr address;
	const int count = object ? dwfl_module_build_id(object->module, &bytes, &address) : 0;
	struct text id = { .pool = t->pool };

	for (int i = 0; i < count; i++)
		text_printf(&id, "%02x", bytes[i]);
	return text_string(&id);
}
