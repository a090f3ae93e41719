// SPDX-License-Identifier: GPL-2.0
// Brings in code of the standard library: collections, iterators, closures and formatting.
use std::collections::BTreeMap;

enum Token {
    Word(String),
    Number(f64),
}

impl Token {
    #[inline(never)]
    fn name(&self) -> String {
        match self {
            Token::Word(word) => word.to_uppercase(),
            Token::Number(number) => format!("{:e}", number),
        }
    }
}

fn main() {
    let mut counts = BTreeMap::new();
    let mut names: Vec<String> = "one 2.5 three one 17"
        .split(' ')
        .map(|word| word.parse().map_or(Token::Word(word.into()), Token::Number))
        .map(|token| token.name())
        .collect();

    names.sort_by_key(|name| name.len());
    for name in names {
        *counts.entry(name).or_insert(0) += 1;
    }
    println!("{:#?}", counts);
}
