//! What a thread remembers of the keys that its caller has numbered.

use std::ops::Range;

use fields::Field;

use crate::batch::KeyBatch;

/// The state of a number whose key is not in the table. No state begins at word 0.
const UNPLACED: u32 = 0;

#[derive(Default)]
pub(crate) struct Numbering {
    /// By number, where in the thread's table the state of its key begins.
    states: Vec<u32>,
    /// By number, where in `text` its key is.
    keys: Vec<Option<Range<usize>>>,
    text: Vec<u8>,
}

impl Numbering {
    /// Sets `states` to those of `numbers`, and says whether all of them have one.
    pub(crate) fn look_up(&self, numbers: &[u32], states: &mut Vec<u32>) -> bool {
        let known = &self.states[..];
        states.clear();
        states
            .extend(numbers.iter().map(|&it| known.get(it as usize).copied().unwrap_or(UNPLACED)));
        !states.contains(&UNPLACED)
    }

    /// Those of `numbers` that have no place in the table, each once. Their keys are learnt.
    pub(crate) fn unplaced(
        &mut self,
        numbers: &[u32],
        write_key: &mut dyn FnMut(u32, &mut Vec<u8>),
    ) -> Vec<u32> {
        let count = numbers.iter().max().map_or(0, |&highest| highest as usize + 1);
        if count > self.states.len() {
            self.states.resize(count, UNPLACED);
            self.keys.resize(count, None);
        }
        let mut unplaced = Vec::new();
        for &number in numbers {
            if self.states[number as usize] == UNPLACED {
                // Any other state, so that the number is taken once.
                self.states[number as usize] = !UNPLACED;
                unplaced.push(number);
            }
        }
        for &number in &unplaced {
            self.states[number as usize] = UNPLACED;
            self.keys[number as usize].get_or_insert_with(|| {
                let start = self.text.len();
                write_key(number, &mut self.text);
                start..self.text.len()
            });
        }
        unplaced
    }

    /// Sets `keys` to those of `numbers`, which have been learnt.
    pub(crate) fn write_keys(&self, numbers: &[u32], keys: &mut KeyBatch) {
        keys.clear();
        for &number in numbers {
            keys.push(Field::at(
                &self.text,
                self.keys[number as usize].clone().expect("it was learnt"),
            ));
        }
    }

    /// Notes that `numbers` have `states`.
    pub(crate) fn place(&mut self, numbers: &[u32], states: &[u32]) {
        for (&number, &state) in numbers.iter().zip(states) {
            self.states[number as usize] = state;
        }
    }

    /// Forgets the places, since the table is gone.
    pub(crate) fn forget_states(&mut self) {
        self.states.fill(UNPLACED);
    }
}
