//! Matsumoto and Nishimura's MT19937, a block at a time.
//!
//! `rand_mt` hands out one word at a time, which alone takes longer than all of `noise` does with this, and its state
//! cannot be stored in a C# array.

/// Words in the state.
pub const WORDS: usize = 624;
/// How far ahead the recurrence reads.
const AHEAD: usize = 397;

#[derive(Clone)]
pub struct Twister {
    pub state: [u32; WORDS],
    /// The words of the state that have been handed out.
    pub used: usize,
}

impl Twister {
    pub fn new(seed: u32) -> Self {
        let mut state = [seed; WORDS];
        for i in 1..WORDS {
            state[i] = (state[i - 1] ^ (state[i - 1] >> 30)).wrapping_mul(1_812_433_253).wrapping_add(i as u32);
        }
        Self { state, used: WORDS }
    }

    /// Fills `values` with a function of each next word.
    #[inline(always)]
    pub fn fill<T>(&mut self, mut values: &mut [T], convert: impl Fn(u32) -> T) {
        while !values.is_empty() {
            let words = self.take(values.len());
            let (now, later) = values.split_at_mut(words.len());
            for (value, &word) in now.iter_mut().zip(words) {
                *value = convert(temper(word));
            }
            values = later;
        }
    }

    /// Passes over so many words.
    #[inline(always)]
    pub fn skip(&mut self, mut count: usize) {
        while count > 0 {
            count -= self.take(count).len();
        }
    }

    /// The next words, untempered: at least one, and at most `most`.
    #[inline(always)]
    fn take(&mut self, most: usize) -> &[u32] {
        if self.used >= WORDS {
            self.twist();
        }
        let first = self.used;
        self.used = WORDS.min(first + most);
        &self.state[first..self.used]
    }

    #[inline(always)]
    fn twist(&mut self) {
        let state = &mut self.state;
        for i in 0..WORDS - AHEAD {
            state[i] = state[i + AHEAD] ^ mix(state[i], state[i + 1]);
        }
        for i in WORDS - AHEAD..WORDS - 1 {
            state[i] = state[i + AHEAD - WORDS] ^ mix(state[i], state[i + 1]);
        }
        state[WORDS - 1] = state[AHEAD - 1] ^ mix(state[WORDS - 1], state[0]);
        self.used = 0;
    }
}

#[inline(always)]
fn mix(word: u32, next: u32) -> u32 {
    let joined = (word & 0x8000_0000) | (next & 0x7fff_ffff);
    (joined >> 1) ^ ((next & 1).wrapping_neg() & 0x9908_b0df)
}

#[inline(always)]
fn temper(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c_5680;
    word ^= (word << 15) & 0xefc6_0000;
    word ^ (word >> 18)
}
