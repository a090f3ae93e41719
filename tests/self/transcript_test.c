// SPDX-License-Identifier: GPL-2.0
/* Reading the text of perf script and perf trace. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "run/program.h"
#include "perf/transcript.h"

#define HEAD "prog 7 [000] 1.000001: g:e: (4011)\n"
/* perf script's columns before an address of two digits: in a chain, and without one. */
#define IN "\t              "
#define ALONE "               "

/*
 * Each sample reads as "{tid event|frame|...}", and a frame as "address symbol+offset@object".
 * A refusal reads as "!" and its line.
 */
static const struct example {
	const char *name, *text, *read;
} examples[] = {
	{ "offsets", HEAD "\t 11 f+0x4 (/bin/p)\n\t 22 g (/bin/p)\n",
	  "{7 g:e|11 f+4@/bin/p|22 g@/bin/p}" },
	{ "unknown", HEAD "11 [unknown] (/bin/p)\n0 [unknown] ([unknown])\n",
	  "{7 g:e|11 ?@/bin/p|0 ?@[unknown]}" },
	{ "version", HEAD "11 f@@GLIBC_2.34+0x84 (/l.so)\n", "{7 g:e|11 f@@GLIBC_2.34+84@/l.so}" },
	{ "host", HEAD "11 i+0x4 (inlined)\n11 f+0x4 (/bin/p)\n",
	  "{7 g:e|11 ~i+4@/bin/p|11 f+4@/bin/p}" },
	{ "no-host", HEAD "11 i+0x4 (inlined)\n22 f+0x9 (/bin/p)\n",
	  "{7 g:e|11 ~i+4|22 f+9@/bin/p}" },
	{ "path", HEAD "11 f+0x4 (/my (own) 1.500: a:b: x/p (deleted))\n",
	  "{7 g:e|11 f+4@/my (own) 1.500: a:b: x/p}" },
	{ "comm", "a 1 [2] b) c  5/7 [000] 1.000001: g:e: (4011)\n11 f (/p)\n", "{7 g:e|11 f@/p}" },
	{ "empty-header", "(4011)\n\t            4011 f\n\n\n\t            4022 g\n\n",
	  "{0 -|4011 f}{0 -|4022 g}" },
	{ "hex-comm", "abc 7 [000] 1.000001: g:e: (4011)\n11 f (/p)\n", "{7 g:e|11 f@/p}" },
	{ "hash-comm", "# x 7 [000] 1.000001: g:e: (4011)\n11 f (/p)\n", "{7 g:e|11 f@/p}" },
	{ "cxx",
	  HEAD "11 std::function<void (int)>::operator()(int) const+0x1a (/p)\n"
	       "22 (anonymous namespace)::f (/p)\n33 operator+ (inlined)\n44 operator new (/p)\n",
	  "{7 g:e|11 std::function<void (int)>::operator()(int) const+1a@/p|22 (anonymous namespace)::f@/p|33 ~operator+|44 operator new@/p}" },
	{ "cxx-abi-tag", HEAD "11 name[abi:cxx11]\n22 a::b[abi:cxx11] (inlined)\n",
	  "{7 g:e|11 name[abi:cxx11]|22 ~a::b[abi:cxx11]}" },
	{ "lines",
	  HEAD "11 i+0x4\n  a.c:3 (inlined)\n11 f+0x4 (/p)\n  a.c:9\n22 [unknown] (/p)\n  p[22]\n",
	  "{7 g:e|11 ~i+4@/p a.c:3|11 f+4@/p a.c:9|22 ?@/p}" },
	{ "trace",
	  "0.000 a b/7 g:e(__probe_ip: 1)\n add (/p)\n i (inlined)\n [0x3e48] (/p)\n [0] ([unknown])\n",
	  "{7 g:e|add@/p|~i|3e48 ?@/p|0 ?@[unknown]}" },
	{ "trace-terms", "0.000 p/7 g:e/max-stack=3/(__probe_ip: 1)\n f (/p)\n", "{7 g:e|f@/p}" },
	{ "trace-idle", "0.000 p/7 g:e()\n f (/p)\n0.030 swapper/0 g:e()\n",
	  "{7 g:e|f@/p}{0 g:e}" },
	{ "idle-period", "swapper 0 250000 cycles:P:\n 11 f (/p)\n", "{0 cycles:P|11 f@/p}" },
	{ "trace-cxx",
	  "0.000 p/7 g:e()\n std::vector<int, A<int> >::at (/p)\n int f<int> (inlined)\n",
	  "{7 g:e|std::vector<int, A<int> >::at@/p|~int f<int>}" },
	{ "trace-syscall", "0.1234 ( 0.010 ms): p/7 read(fd: 3) = 1\n read (/l.so)\n",
	  "{7 -|read@/l.so}" },
	{ "cycles", "p 7 1.000001:  250000 cycles:P:\n 11 f+0x1 (/p)\n", "{7 cycles:P|11 f+1@/p}" },
	{ "one-line", "p 7 [000] 1.000001: g:e: (4011) 4011 f+0x0 (/p)\n", "{7 g:e|4011 f+0@/p}" },
	{ "no-frames", HEAD "\n" HEAD "11 f (/p)", "{7 g:e}{7 g:e|11 f@/p}" },
	{ "no-headers", "\n11 f (/p)\n22 g (/p)\n\n11 f (/p)\n",
	  "{0 -|11 f@/p|22 g@/p}{0 -|11 f@/p}" },
	{ "mail",
	  "Hi,\r\n\r\na test\r\n> > " HEAD
	  ">\r\n> > 11 f+0x1\r\n> > (/p)\r\n>> 22 g (/p)\r\n\r\nsee the log (/tmp/x)\r\n",
	  "{7 g:e|11 f+1@/p|22 g@/p}" },
	{ "ping-output",
	  "PING ::1(::1) 56 data bytes\n64 bytes from ::1: icmp_seq=1 ttl=64 time=0.038 ms\n\n"
	  "1 packets transmitted, 1 received, 0% packet loss, time 0ms\n"
	  "rtt min/avg/max/mdev = 0.036/0.036/0.036/0.000 ms\n0.000 p/7 g:e(x: 1)\n f (/p)\n",
	  "{7 g:e|f@/p}" },
	{ "prose",
	  "Subject: Re: probe_libc:inet_pton: wrong\nOn Mon, 3 Dec 2018 10:01:02 +0100, someone wrote:\n"
	  "$ perf trace -e probe_libc:inet_pton/max-stack=3/ ping -6 -c 1 ::1\n" HEAD "11 f (/p)\n"
	  "\n6.100 is the first to do this.\n",
	  "{7 g:e|11 f@/p}" },
	{ "side-band",
	  "# header\np 7 1.000001: PERF_RECORD_MMAP2 7/7: [0x1(0x2) @ 0]: r-xp /p\n" HEAD,
	  "{7 g:e}" },
	{ "dsoff", HEAD "11 f (/p+0x11)\n22 g (/q (deleted)+0x22)\n", "{7 g:e|11 f@/p|22 g@/q}" },
	{ "old-unknown", HEAD "b7554e48  (/p)\n0  ()\n", "{7 g:e|b7554e48 ?@/p|0 ?@[unknown]}" },
	{ "generated",
	  HEAD "7f01 JS:*get x /a.js:2:26\n7f02 RegExp: a b\n" HEAD
	       "7f03 f (/a.js:1) (/tmp/p.map)\n",
	  "{7 g:e|7f01 JS:*get x /a.js:2:26|7f02 RegExp: a b}{7 g:e|7f03 f (/a.js:1)@/tmp/p.map}" },
	{ "trace-generated", "0.000 p/7 g:e()\nJS:get x (/tmp/p.map)\nf (/p)\n",
	  "{7 g:e|JS:get x@/tmp/p.map|f@/p}" },
	{ "trace-interrupted",
	  "0.100 (         ): p/7 read(fd: 3) ...\n"
	  "0.100 ( 0.010 ms): p/7  ... [continued]: read()) = 1\n read (/l.so)\n",
	  "{7 -|read@/l.so}" },
	{ "trace-fault", "0.100 ( 0.000 ms): p/7 minfault [f+0x2] => /p@0x1 (d.)\n f (/p)\n",
	  "{7 -|f@/p}" },
	{ "trace-no-time", "read(fd: 3) = 1\nread (/l)\nclose(fd: 3) = 0\nclose (/l)\n",
	  "{0 -|read@/l}{0 -|close@/l}" },
	{ "cpu-only", "[000] \n" IN "11 f\n\n[001] \n\n", "{0 -|11 f}{0 -}" },
	{ "event-only", "p 7 cpu-clock:\n\np 7 cpu-clock:\n11 f (/p)\n",
	  "{7 cpu-clock}{7 cpu-clock|11 f@/p}" },
	{ "comm-only", "dd \n" IN "11 f\n\na b \n" IN "22 g\n\n", "{0 -|11 f}{0 -|22 g}" },
	{ "alone", ALONE "11 f (/p)\n  a.c:3\n" ALONE "22 g (/p)\n",
	  "{0 -|11 f@/p a.c:3}{0 -|22 g@/p}" },
	{ "data-address", "p 7 1.000001: page-faults:             4011 v (/p)\n",
	  "{7 page-faults}" },
	{ "data-header", "            4011 v (/p)\n" IN "11 f (/p)\n", "{0 -|11 f@/p}" },
	{ "trailers",
	  HEAD IN "11 f (/p)\n ABI:2    AX:0x0  ilen: 1 insn: c3\n|12       g (/p)\n" HEAD IN
		  "22 g (/p)\n\t\tadd %rax, (%rbx)\n",
	  "{7 g:e|11 f@/p}{7 g:e|22 g@/p}" },
	{ "double-spaced", HEAD "\n11 f (/p)\n\na.c:3\n\n22 g (/p)\n",
	  "{7 g:e|11 f@/p a.c:3|22 g@/p}" },
	{ "wrapped-header", "p 7 1.000001: g:e:\n(4011)\n11 f (/p)\n", "{7 g:e|11 f@/p}" },
	{ "flowed", "p 7 1.000001: g:e: " IN "11 f (/p)\n" IN "22 g (/p)\n",
	  "{7 g:e|11 f@/p|22 g@/p}" },
	{ "prompt", "0.000 p/7 g:e()\nf (/p)\n[root@host ~]#\n", "{7 g:e|f@/p}" },
	{ "indented",
	  "\t0.000 p/7 g:e()\n\t\tf (/p)\n\t[root@host ~]#\n\nN/A\n\t" HEAD "\t\t7f123 g\n",
	  "{7 g:e|f@/p}{7 g:e|7f123 g}" },
	{ "refuse-inside", HEAD "11 f (/p)\nwhat is this\n22 g (/p)\n", "!3" },
	{ "refuse-last", HEAD IN "11 f (/p)\n\twhat is this\n", "!3" },
	{ "refuse-last-quoted", "> " HEAD "> \t11 f (/p)\n> \twhat is this\n", "!3" },
	{ "refuse-wrapped-symbol", HEAD "11 a::f(int,\nint) (/p)\n", "!3" },
	{ "refuse-joined", "p 7 1.000001: g:e: 4011 f (/p) 4022 g (/p)\n", "!1" },
	{ "refuse-joined-trace", "0.000 p/7 g:e() > f (/p)\n", "!1" },
	{ "refuse-joined-frames", HEAD "11 f (/p) 22 g (/p)\n", "!2" },
	{ "refuse-lone-comm", "p \n\np \n" IN "11 f\n\n", "!1" },
	{ "refuse-blanks", "\n" IN "11 f\n\n\n\n\n" IN "11 f\n\n", "{0 -|11 f}!4" },
	{ "refuse-unindented-alone", "4011 f (/p)\n4022 g (/p)\n4011 f (/p)\n", "!1" },
	{ "refuse-branches", HEAD IN "11 f (/p)\n 0x11/0x22/P/-/-/0 \n", "!3" },
	{ "refuse-deferred", "p 7 1.000001: DEFERRED CALLCHAIN [cookie: 1]\n" IN "11 f\n", "!1" },
};

static void write_frame(struct text *text, const struct frame *frame)
{
	text_printf(text, "|");
	if (frame->has_address)
		text_printf(text, "%" PRIx64 " ", frame->address);
	text_printf(text, "%s%s", frame->inlined ? "~" : "", frame->symbol ?: "?");
	if (frame->has_offset)
		text_printf(text, "+%" PRIx64, frame->offset);
	if (frame->object)
		text_printf(text, "@%s", frame->object);
	if (frame->file)
		text_printf(text, " %s:%u", frame->file, frame->line);
}

static void reads_right(struct test *t)
{
	const struct example *example = t->data;
	struct transcript transcript = { .lines = lines_from(t->pool, "text", example->text) };
	struct text read = { .pool = t->pool };
	struct sample sample;
	int ret;

	while ((ret = transcript_next(&transcript, t->pool, &sample)) > 0) {
		text_printf(&read, "{%d %s", sample.tid, sample.event ?: "-");
		for (size_t i = 0; i < sample.chain.count; i++)
			write_frame(&read, &sample.chain.frames[i]);
		text_printf(&read, "}");
	}
	if (ret)
		text_printf(&read, "!%lu", strtoul(error_text() + strlen("text:"), NULL, 10));
	check(t, equal(text_string(&read), example->read), "it reads\n%s, not\n%s",
	      text_string(&read), example->read);
}

static void reads_times(struct test *t)
{
	static const char text[] = "p 7 12.000345: g:e: (4011)\np 7 12.000345678: g:e: (4011)\n"
				   "12.345 p/7 g:e()\n0.500 ( 0.010 ms): p/7 read(fd: 3) = 1\n";
	static const uint64_t times[] = { 12000345000, 12000345678, 12345000, 500000 };
	struct transcript transcript = { .lines = lines_from(t->pool, "text", text) };
	struct sample sample;

	for (size_t i = 0; i < ARRAY_SIZE(times); i++)
		check(t,
		      transcript_next(&transcript, t->pool, &sample) > 0 && sample.has_time &&
			      sample.time == times[i],
		      "line %zu is not at %" PRIu64 " ns", i + 1, times[i]);
}

static void define(struct suite *suite)
{
	add_case(suite, (struct test_case){ .run = reads_times }, "times");
	for (const struct example *e = examples; e < examples + ARRAY_SIZE(examples); e++)
		add_case(suite, (struct test_case){ .run = reads_right, .batch = "all", .data = e },
			 "%s", e->name);
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "transcript", define);
}
