// SPDX-License-Identifier: GPL-2.0
#include "base/version.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* These keep one number for years of backports: RHEL and its kin, openEuler, Anolis, SLES. */
#define VENDORS LIST("*.el[0-9]*", "*.oe[0-9]*", "*.a[ln][0-9]*", "*-1[56]0[0-9]00.*")
/* As 5.19 and 6.19 were. */
#define LAST_MINOR 19

int version_compare(const char *version, const char *bound)
{
	while (isdigit((unsigned char)*bound)) {
		char *version_end, *bound_end;
		const unsigned long have = strtoul(version, &version_end, 10);
		const unsigned long want = strtoul(bound, &bound_end, 10);

		if (have != want)
			return have < want ? -1 : 1;
		version = *version_end == '.' ? version_end + 1 : "";
		bound = bound_end + (*bound_end == '.');
	}
	return 0;
}

int version_series_compare(const char *version, const char *other)
{
	const size_t major = strspn(other, "0123456789");
	const size_t minor = other[major] == '.' ? 1 + strspn(other + major + 1, "0123456789") : 0;

	return version_compare(version, strndupa(other, major + minor));
}

bool version_is_known(const char *version)
{
	if (!version || fnmatch("[1-9]*.[0-9]*", version, 0))
		return false;
	for (const char *const *vendor = VENDORS; *vendor; vendor++)
		if (!fnmatch(*vendor, version, 0))
			return false;
	return true;
}

const char *version_of_kernel(struct pool *pool, const char *release, const char *build,
			      const char *signature)
{
	const char *zero = strstr(release, ".0-"), *debian = strstr(build, " Debian ");
	const char *stable = debian    ? debian + strlen(" Debian ") :
			     signature ? strrchr(signature, ' ') :
					 NULL;

	if (!zero || !stable)
		return release;
	stable += *stable == ' ';
	if (strncmp(stable, release, (size_t)(zero + 1 - release)) != 0)
		return release;
	return pool_strndup(pool, stable, strspn(stable, "0123456789."));
}

const char *version_of_perf(const char *perf, const char *kernel)
{
	const bool same = perf && starts_with(kernel, perf) && kernel[strlen(perf)] == '-';

	return same && !version_is_known(kernel) ? kernel : perf;
}

const char *version_coming(struct pool *pool, const char *version)
{
	char *end;
	const unsigned long major = strtoul(version, &end, 10);
	const unsigned long minor = strtoul(end + (*end == '.'), NULL, 10);

	if (!strstr(version, "-next-"))
		return NULL;
	return minor < LAST_MINOR ? pool_printf(pool, "%lu.%lu", major, minor + 1) :
				    pool_printf(pool, "%lu.0", major + 1);
}

void version_print(const char *command)
{
	printf("%s (probetest) %s\n", command, PROBETEST_VERSION);
}
