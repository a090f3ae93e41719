/* SPDX-License-Identifier: GPL-2.0 */
/* The header that a test program includes; docs/writing-tests.md walks through it. */
#ifndef PROBETEST_H
#define PROBETEST_H

#include "base/clock.h"
#include "base/file.h"
#include "base/isolate.h"
#include "binary/cfi.h"
#include "binary/debugfile.h"
#include "binary/enumerate.h"
#include "binary/libc.h"
#include "binary/scopes.h"
#include "binary/source.h"
#include "binary/symbols.h"
#include "callchain/check.h"
#include "callchain/frame_pointer.h"
#include "callchain/lookups.h"
#include "callchain/scene.h"
#include "command/probes.h"
#include "command/recipe.h"
#include "fixture/copy.h"
#include "fixture/features.h"
#include "fixture/files.h"
#include "fixture/module.h"
#include "fixture/report.h"
#include "harness/packages.h"
#include "observe/observe.h"
#include "observe/route.h"
#include "observe/view.h"
#include "perf/transcript.h"
#include "probe/events.h"
#include "probe/functions.h"
#include "probe/lines.h"
#include "probe/list.h"
#include "probe/locations.h"
#include "probe/tags.h"
#include "probe/typos.h"
#include "probe/variables.h"
#include "record/entries.h"
#include "record/events.h"
#include "record/kprobe.h"
#include "record/tracefs.h"
#include "run/program.h"

/*
 * A program defines `const struct test_case cases[]`, which ends in an empty row; or this function,
 * for cases that no table can list; or both.
 */
void generate_cases(struct suite *suite);
/* Adds the cases of such a table. */
void add_cases(struct suite *suite, const struct test_case *table);

#endif
