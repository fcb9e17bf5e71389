//! Fuzzy matching of what a designer types against a title, keywords, a category and help.

use nucleo_matcher::{Config, Matcher, Utf32Str, Utf32String, chars};

/// How one typed word matched, from worst to best. The steps are coarse, so that the palette's history can break ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Quality {
    Help = 1,
    Typo = 3,
    Category = 4,
    Scattered = 5,
    InsideTitle = 6,
    Keyword = 7,
    TitleWord = 10,
}

/// The texts of one thing that can be found, prepared once.
#[derive(Clone, Debug)]
pub struct Searchable {
    title: String,
    /// The title with no spaces, so that `flyto` finds "Fly to".
    unspaced: String,
    letters: Utf32String,
    keywords: Vec<String>,
    category: String,
    help: String,
}

impl Searchable {
    pub fn new(title: &str, keywords: &[String], category: &str, help: &str) -> Self {
        let title: String = fold(title);
        Self {
            unspaced: title.replace(' ', ""),
            letters: title.as_str().into(),
            title,
            keywords: keywords.iter().map(|keyword| fold(keyword)).collect(),
            category: fold(category),
            help: fold(help),
        }
    }

    pub fn titled(title: &str) -> Self {
        Self::new(title, &[], "", "")
    }
}

/// How well something matches a query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Match {
    /// Higher is better.
    pub score: u32,
    /// The position of the keyword that matched where the title did not.
    pub keyword: Option<usize>,
}

/// What was typed. Every word of it has to match somewhere.
pub struct Query {
    words: Vec<Word>,
    unspaced: String,
    matcher: Matcher,
}

struct Word {
    text: String,
    /// The text after a space, which is how the start of a word looks in folded text.
    start: String,
    letters: Utf32String,
}

impl Query {
    pub fn new(typed: &str) -> Self {
        const MAX_QUERY_CHARS: usize = 100;
        let folded: String = fold(&typed.chars().take(MAX_QUERY_CHARS).collect::<String>());
        let word = |text: &str| Word { text: text.to_owned(), start: format!(" {text}"), letters: text.into() };
        Self {
            words: folded.split_whitespace().map(word).collect(),
            unspaced: folded.replace(' ', ""),
            matcher: Matcher::new(Config::DEFAULT),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn score(&mut self, item: &Searchable) -> Option<Match> {
        let mut found = Match::default();
        for word in &self.words {
            let (quality, keyword): (Quality, Option<usize>) = word.quality(item, &mut self.matcher)?;
            found = Match { score: found.score + quality as u32, keyword: found.keyword.or(keyword) };
        }
        // "mission complete" is not "mission failed", though its first word is in both.
        let has_all = |keyword: &String| self.words.iter().all(|word| keyword.contains(&word.start));
        found.keyword = found.keyword.map(|first| item.keywords.iter().position(has_all).unwrap_or(first));
        if !self.is_empty() && item.unspaced.starts_with(&self.unspaced) {
            let whole = u32::from(item.unspaced.len() == self.unspaced.len());
            found.score = self.words.len() as u32 * Quality::TitleWord as u32 + 1 + whole;
        }
        Some(found)
    }

    /// The positions of the items that match, the best first.
    pub fn rank<'a>(&mut self, items: impl IntoIterator<Item = &'a Searchable>) -> Vec<usize> {
        let scored = items.into_iter().enumerate().filter_map(|(at, item)| Some((at, self.score(item)?.score)));
        let mut found: Vec<(usize, u32)> = scored.collect();
        found.sort_by_key(|(_, score)| std::cmp::Reverse(*score));
        found.into_iter().map(|(at, _)| at).collect()
    }

    pub fn is_in_title(&self, item: &Searchable) -> bool {
        self.is_within(&item.title)
    }

    /// Whether every word is in the title or is one typo from a word of it. Scattered letters do not count.
    pub fn is_nearly_in_title(&self, item: &Searchable) -> bool {
        self.words.iter().all(|word| item.unspaced.contains(&word.text) || word.is_typo_in(&item.title))
    }

    /// Whether every word stands, exactly, somewhere in `folded`.
    pub(super) fn is_within(&self, folded: &str) -> bool {
        self.words.iter().all(|word| folded.contains(&word.text))
    }
}

impl Word {
    fn quality(&self, item: &Searchable, matcher: &mut Matcher) -> Option<(Quality, Option<usize>)> {
        let quality: Quality = if item.title.contains(&self.start) {
            Quality::TitleWord
        } else if let Some(at) = item.keywords.iter().position(|keyword| keyword.contains(&self.start)) {
            return Some((Quality::Keyword, Some(at)));
        } else if item.unspaced.contains(&self.text) {
            Quality::InsideTitle
        } else if self.is_scattered_in(item.letters.slice(..), matcher) {
            Quality::Scattered
        } else if item.category.contains(&self.start) {
            Quality::Category
        } else if self.is_typo_for(&item.unspaced) || self.is_typo_in(&item.title) {
            Quality::Typo
        } else if let Some(at) = item.keywords.iter().position(|keyword| self.is_typo_in(keyword)) {
            return Some((Quality::Typo, Some(at)));
        } else if item.help.contains(&self.start) {
            Quality::Help
        } else {
            return None;
        };
        Some((quality, None))
    }

    /// Initials and left-out letters match; letters that lie far apart in a long title do not.
    fn is_scattered_in(&self, title: Utf32Str<'_>, matcher: &mut Matcher) -> bool {
        const MIN_SCORE_PER_LETTER: usize = 20;
        let least: usize = self.letters.len() * MIN_SCORE_PER_LETTER;
        matcher.fuzzy_match(title, self.letters.slice(..)).is_some_and(|score| usize::from(score) >= least)
    }

    fn is_typo_in(&self, folded: &str) -> bool {
        folded.split(' ').any(|word| self.is_typo_for(word))
    }

    /// Whether one wrong, missing, extra or swapped letter is all that differs between this and the start of `meant`.
    fn is_typo_for(&self, meant: &str) -> bool {
        const MIN_TYPO_LETTERS: usize = 3;
        let length = self.letters.len();
        let shares_a_start = meant.chars().take(2).any(|letter| self.text.chars().take(2).any(|own| own == letter));
        if length < MIN_TYPO_LETTERS || !shares_a_start {
            return false;
        }
        if length == MIN_TYPO_LETTERS {
            return meant.len() == self.text.len() && strsim::osa_distance(&self.text, meant) <= 1;
        }
        (length - 1..=length + 1).any(|count| {
            let end: usize = meant.char_indices().nth(count).map_or(meant.len(), |(at, _)| at);
            strsim::osa_distance(&self.text, &meant[..end]) <= 1
        })
    }
}

/// The words of `text` in lower case with no accents, each after one space.
pub(super) fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len() + 1);
    let mut in_word = false;
    for letter in text.chars() {
        let is_break = letter.is_whitespace() || letter.is_ascii_punctuation();
        if !is_break {
            if !in_word {
                folded.push(' ');
            }
            folded.push(chars::to_lower_case(chars::normalize(letter)));
        }
        in_word = !is_break;
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(typed: &str, item: &Searchable) -> Option<u32> {
        Query::new(typed).score(item).map(|found| found.score)
    }

    #[test]
    fn a_title_beats_a_keyword_a_category_a_typo_and_help() {
        let item = Searchable::new("Fly to point", &["steer".to_owned()], "Ships", "Stops on arrival.");
        let typed: [&str; 7] = ["FlyToPoint", "fly", "point", "steer", "ships", "piont", "arrival"];
        let scores: Vec<Option<u32>> = typed.iter().map(|typed| score(typed, &item)).collect();
        assert!(scores.windows(2).all(|pair| pair[1].is_some() && pair[0] > pair[1]), "{scores:?}");
        assert_eq!(score("camera", &item), None);
        assert_eq!(score("fly camera", &item), None, "every word has to match");
    }

    #[test]
    fn tolerates_each_kind_of_typo_initials_and_accents() {
        let item = Searchable::titled("Patrol région");
        for typed in ["patorl", "ptrol", "pattrol", "patril", "aptrol", "oatrol", "pr", "REGION", "region patr"] {
            assert!(score(typed, &item).is_some(), "{typed}");
        }
        assert!(score("fyl", &Searchable::titled("Fly to")).is_some());
        assert!(score("巡回", &Searchable::titled("巡回する")).is_some());
    }
}
