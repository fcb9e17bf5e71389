//! The binary form of a name. Names are half of a save, so the common kinds have short forms.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use treewright_model::{BuiltIn, Name};

use super::wire::{MapKey, Reader, Wire, put_digits, put_text};

/// What the first digit means. Below this it is the length of the text that follows.
const LONG_TEXT: u64 = 32;
/// From here on, a position in [`BuiltIn::ALL`].
const BUILT_IN: u64 = 33;
/// From here on, the length of a word of [`LETTERS`], five bits each.
const WORD: u64 = 98;
/// The path of a tree follows, without its ending.
const TREE: u64 = 111;
/// From here on, the highest bits of six lower-case letters and figures, as generated ids are.
const ID: u64 = 112;
const _: () = assert!(BUILT_IN + BuiltIn::ALL.len() as u64 <= WORD);

const LETTERS: &[u8; 27] = b"abcdefghijklmnopqrstuvwxyz_";
const TREE_ENDING: &str = ".tree.json";

static POSITIONS: LazyLock<FxHashMap<&str, u64>> =
    LazyLock::new(|| BuiltIn::ALL.iter().map(|built_in| built_in.name()).zip(0..).collect());

fn id_number(name: &str) -> Option<u64> {
    let figure = |letter: u8| char::from(letter).to_digit(36).filter(|_| !letter.is_ascii_uppercase());
    <[u8; 6]>::try_from(name.as_bytes())
        .ok()?
        .into_iter()
        .try_fold(0, |number, letter| Some(number * 36 + u64::from(figure(letter)?)))
}

fn word_number(name: &str) -> Option<u64> {
    let position = |letter: u8| letter.is_ascii_lowercase().then(|| letter - b'a').or((letter == b'_').then_some(26));
    ((name.len() as u64) < TREE - WORD).then_some(())?;
    name.bytes().rev().try_fold(0, |number, letter| Some(number << 5 | u64::from(position(letter)?)))
}

fn word_digits(length: u64) -> u32 {
    (length as u32 * 5).div_ceil(7)
}

fn put_plain(out: &mut Vec<u8>, name: &str) {
    let length = name.len() as u64;
    if let Some(number) = id_number(name) {
        put_digits(out, ID + (number >> 28), 1);
        put_digits(out, number, 4);
    } else if let Some(number) = word_number(name) {
        put_digits(out, WORD + length, 1);
        put_digits(out, number, word_digits(length));
    } else if let Some(position) = POSITIONS.get(name) {
        put_digits(out, BUILT_IN + position, 1);
    } else {
        if length >= LONG_TEXT {
            put_digits(out, LONG_TEXT, 1);
        }
        put_text(out, name);
    }
}

fn take_plain(input: &mut Reader<'_>, first: u64) -> Option<Name> {
    match first {
        ..LONG_TEXT => input.text(first as usize).map(Name::from),
        LONG_TEXT => String::take(input).map(Name::from),
        BUILT_IN..WORD => Some(BuiltIn::ALL.get((first - BUILT_IN) as usize)?.name().into()),
        WORD..TREE => {
            let number: u64 = input.digits(word_digits(first - WORD))?;
            (0..first - WORD)
                .map(|place| LETTERS.get((number >> (5 * place)) as usize % 32).copied().map(char::from))
                .collect()
        }
        TREE => None,
        ID.. => {
            let number: u64 = (first - ID) << 28 | input.digits(4)?;
            (0..6).rev().map(|place| char::from_digit((number / 36_u64.pow(place) % 36) as u32, 36)).collect()
        }
    }
}

impl MapKey for &Name {
    fn put_key(self, out: &mut Vec<u8>) {
        self.put(out);
    }
}

impl Wire for Name {
    fn put(&self, out: &mut Vec<u8>) {
        let stem: Option<&str> = self.strip_suffix(TREE_ENDING).inspect(|_| put_digits(out, TREE, 1));
        put_plain(out, stem.unwrap_or(self));
    }

    fn take(input: &mut Reader<'_>) -> Option<Self> {
        match input.digits(1)? {
            TREE => input
                .digits(1)
                .and_then(|first| take_plain(input, first))
                .map(|stem| format!("{stem}{TREE_ENDING}").into()),
            first => take_plain(input, first),
        }
    }
}
