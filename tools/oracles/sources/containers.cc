// SPDX-License-Identifier: GPL-2.0
// Brings in code of the standard library: containers, streams, lambdas and an exception.
#include <algorithm>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <vector>

int main(int argc, char **)
{
	std::map<std::string, std::shared_ptr<int>> counts;
	std::vector<long> numbers;
	std::vector<unsigned long> sizes;
	std::stringstream text("one two three two one 2.5");
	const std::function<void(const std::string &)> count = [&](const std::string &word) {
		counts[word] = std::make_shared<int>(argc);
		numbers.push_back(word[0]);
		sizes.push_back(word.size());
	};

	for (std::string word; text >> word;)
		count(word);
	std::stable_sort(numbers.begin(), numbers.end(), [](long a, long b) { return a > b; });
	try {
		std::cout << numbers.front() * 1.5 << *counts.at("four");
	} catch (const std::exception &error) {
		std::cout << error.what() << std::endl;
	}
}
