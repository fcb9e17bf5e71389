//! Ids for the rows of a list that follow their items, so that typing stays with its item when others come or go.

use std::sync::Arc;

use egui::{Id, Ui};

struct Numbered<T> {
    items: Vec<T>,
    numbers: Vec<usize>,
    next: usize,
}

/// An id for each item of the list `id`, and one more for an item that is added at the end.
pub fn row_ids<T: Clone + PartialEq + Send + Sync + 'static>(ui: &Ui, id: Id, items: &[T]) -> Vec<Id> {
    let rows: Arc<Numbered<T>> = match ui.data(|data| data.get_temp::<Arc<Numbered<T>>>(id)) {
        Some(rows) if rows.items == items => rows,
        Some(rows) => Arc::new(rows.followed(items)),
        None => Arc::new(Numbered { items: items.to_vec(), numbers: (0..items.len()).collect(), next: items.len() }),
    };
    let ids = rows.numbers.iter().chain([&rows.next]).map(|number| id.with(number)).collect();
    ui.data_mut(|data| data.insert_temp(id, rows));
    ids
}

impl<T: Clone + PartialEq> Numbered<T> {
    /// Equal items keep their numbers. The others were edited if there are as many of them as before, and else are new.
    fn followed(&self, items: &[T]) -> Self {
        let start = self.items.iter().zip(items).take_while(|(old, new)| old == new).count();
        let from_end = self.items[start..].iter().rev().zip(items[start..].iter().rev());
        let end = from_end.take_while(|(old, new)| old == new).count();
        let mut unmatched: Vec<usize> = (start..self.items.len() - end).collect();
        let mut take = |item: &T| Some(unmatched.remove(unmatched.iter().position(|at| self.items[*at] == *item)?));
        let matched: Vec<Option<usize>> = items[start..items.len() - end].iter().map(&mut take).collect();
        if matched.iter().filter(|at| at.is_none()).count() != unmatched.len() {
            unmatched.clear();
        }

        let (mut numbers, mut next, mut edited) = (self.numbers[..start].to_vec(), self.next, unmatched.into_iter());
        for at in matched {
            let kept = at.or_else(|| edited.next()).map(|at| self.numbers[at]);
            numbers.push(kept.unwrap_or(next));
            next += usize::from(kept.is_none());
        }
        numbers.extend(&self.numbers[self.items.len() - end..]);
        Self { items: items.to_vec(), numbers, next }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_their_items() {
        let rows = Numbered { items: "abb".chars().collect(), numbers: vec![0, 1, 2], next: 3 };
        let cases: [(&str, &[usize]); 6] = [
            ("xabb", &[3, 0, 1, 2]),
            ("axb", &[0, 1, 2]),
            ("bbb", &[0, 1, 2]),
            ("abbb", &[0, 1, 2, 3]),
            ("bb", &[1, 2]),
            ("bab", &[1, 0, 2]),
        ];
        for (items, numbers) in cases {
            assert_eq!(rows.followed(&items.chars().collect::<Vec<_>>()).numbers, numbers, "{items}");
        }
    }
}
