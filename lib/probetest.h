/* SPDX-License-Identifier: GPL-2.0 */
/* The header that a test program includes; docs/writing-tests.md walks through it. */
#ifndef PROBETEST_H
#define PROBETEST_H

#include "base/file.h"
#include "base/isolate.h"
#include "binary/libc.h"
#include "binary/symbols.h"
#include "checks/judge.h"
#include "checks/observe.h"
#include "checks/predict.h"
#include "checks/route.h"
#include "checks/shape.h"
#include "checks/trials.h"
#include "harness/test.h"

#endif
