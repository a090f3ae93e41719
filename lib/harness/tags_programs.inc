	/* How a variable is passed. */
	{ "indirect", .meaning = "the frame holds the variable's address", .after_0_2 = true },
	{ "in-pieces", .meaning = "the variable is spread over registers", .after_0_2 = true },
	{ "reference", .meaning = "the variable is a C++ reference", .after_0_2 = true },
	{ "float-in-scope", .meaning = "a variable there is in a floating-point register",
	  .after_0_2 = true },
	{ "too-many", .meaning = "the probe fired too often", .after_0_2 = true },

