	/* How a variable is passed. */
	{ "indirect", .meaning = "the frame holds the variable's address", .after_0_2 = true },
	{ "in-pieces", .meaning = "the variable is spread over registers", .after_0_2 = true },
	{ "reference", .meaning = "the variable is a C++ reference", .after_0_2 = true },
	{ "float-in-scope", .meaning = "a variable there is in a floating-point register",
	  .after_0_2 = true },
	{ "too-many", .meaning = "the probe fired too often", .after_0_2 = true },

	/* What a compiler, a linker or a later tool has done to the code. */
	{ "folded", .meaning = "the linker has folded its function with another",
	  .after_0_2 = true },
	{ "cpu-versions", .meaning = "its function has a version for each kind of CPU",
	  .after_0_2 = true },
	{ "discarded-overlap", .meaning = "the DWARF of discarded code has addresses in live code",
	  .after_0_2 = true },
	{ "no-linkage-name", .meaning = "an inlined function of C++ has no linkage name",
	  .after_0_2 = true },
	{ "cached-twin", .meaning = "the build-id cache has another file with its build ID",
	  .after_0_2 = true },
	{ "zstd", .meaning = "its DWARF is compressed with zstd", .after_0_2 = true },

