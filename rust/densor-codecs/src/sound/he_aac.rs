//! Finds HE-AAC whose header says AAC-LC, as that of every raw stream does. symphonia skips the data of its upper
//! band, and so would give the lower half of the spectrum without a word.
//!
//! A packet is a row of elements, and that data is in a fill element after the channels'. Only a decoder knows where
//! those end. So any place that reads as such a tail is a guess, which holds if the packet decodes when cut there.

/// The 3 bits that start an element of each kind.
const FILL: usize = 6;
const END: usize = 7;
/// The 4 bits that start a fill element's body if it is spectral band replication, without and with a checksum.
const REPLICATION: [usize; 2] = [13, 14];
/// The most that a packet of two channels may hold.
const MOST_BYTES: usize = 2 * 768;
/// The fill elements that follow the first only pad the packet, by up to 269 bytes each.
const MOST_FILLS: usize = 16;

/// Whether a packet has spectral band replication. `decodes` says whether other bytes are a whole packet.
pub fn has_upper_band(packet: &[u8], mut decodes: impl FnMut(&[u8]) -> bool) -> bool {
    let mut guesses = (0..8 * packet.len().min(MOST_BYTES)).filter(|&at| starts_tail(packet, at) == Some(true));
    guesses.any(|at| decodes(&ended_at(packet, at)))
}

/// Whether replication starts at bit `at`, and only fill elements follow it.
fn starts_tail(packet: &[u8], at: usize) -> Option<bool> {
    let (body, mut next) = fill_element(packet, at)?;
    if body == next || !REPLICATION.contains(&bits(packet, body, 4)?) {
        return Some(false);
    }
    for _ in 0..MOST_FILLS {
        match fill_element(packet, next) {
            Some((_, end)) => next = end,
            None => break,
        }
    }
    let rest = packet.get((next + 3).div_ceil(8)..)?;
    Some(bits(packet, next, 3)? == END && rest.iter().all(|&byte| byte == 0))
}

/// The bits at which the body of a fill element starts and ends, if one starts at `at`.
fn fill_element(packet: &[u8], at: usize) -> Option<(usize, usize)> {
    let (body, bytes) = match (bits(packet, at, 3)?, bits(packet, at + 3, 4)?) {
        (FILL, 15) => (at + 15, 14 + bits(packet, at + 7, 8)?),
        (FILL, bytes) => (at + 7, bytes),
        _ => return None,
    };
    Some((body, body + 8 * bytes))
}

/// The packet with an end in place of the fill element at `at`. Their kinds differ in the last bit.
fn ended_at(packet: &[u8], at: usize) -> Vec<u8> {
    let last = at + 2;
    let mut ended = packet[..=last / 8].to_vec();
    ended[last / 8] |= 0x80 >> (last % 8);
    ended
}

fn bits(packet: &[u8], at: usize, count: usize) -> Option<usize> {
    (at..at + count).try_fold(0, |number, at| Some(number << 1 | usize::from(packet.get(at / 8)? >> (7 - at % 8) & 1)))
}
