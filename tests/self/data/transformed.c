// SPDX-License-Identifier: GPL-2.0
/* Functions that compilers and linkers drop, fold, outline, clone and split. Tests name the marks.
 */
#define NOINLINE __attribute__((noinline))

static volatile int sink;

void unused(int n);
int left(int n);
int right(int n);
int branching(int n);
void parallel(int n);
int versioned(int n);

static inline __attribute__((always_inline)) void store(int n)
{
	sink = n; /* in store */
}

/* Counted from 0, its addresses reach past the start of the code. */
void unused(int n)
{
#define TEN(x) x x x x x x x x x x
	TEN(TEN(TEN(sink = n; __asm__ volatile("nop; nop; nop; nop");))) /* in unused */
	store(n);
}

NOINLINE int left(int n)
{
	sink = n; /* in left */
	return n * 7;
}

NOINLINE int right(int n)
{
	sink = n; /* in right */
	return n * 7;
}

NOINLINE int branching(int n)
{
	if (__builtin_expect(n > 9, 0))
		sink = left(n);
	else
		store(right(n));
	return sink;
}

NOINLINE void parallel(int n)
{
	sink = 0;
#ifdef _OPENMP
#pragma omp parallel num_threads(2)
#endif
	{
		store(0);
		sink = n; /* in the region */
	}
}

#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
int versioned(int n)
{
	return sink = n;
}

int main(int argc, char **argv)
{
	(void)argv;
	parallel(argc);
	sink = branching(argc) + versioned(argc);
	return 0;
}
