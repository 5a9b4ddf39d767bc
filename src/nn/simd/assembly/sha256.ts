// SHA-256 as FIPS 180-4 gives it, in the two steps that HMAC needs. A state is eight words. `table` holds the 64
// round constants, and then has room for a schedule of 64 words and for a state.

const SCHEDULE: usize = 256;
const STATE: usize = 512;

/** Takes the state at `from` through one block of 64 bytes, and leaves it at `to`. */
export function sha256Block(to: usize, from: usize, block: usize, table: usize): void {
  for (let at: usize = 0; at < 64; at += 16) v128.store(table + at, bigEndian(v128.load(block + at)), SCHEDULE);
  for (let at = table; at < table + 4 * 48; at += 4) {
    const early = load<u32>(at, SCHEDULE + 4);
    const late = load<u32>(at, SCHEDULE + 4 * 14);
    const mixed = (rotr(early, 7) ^ rotr(early, 18) ^ (early >> 3)) + (rotr(late, 17) ^ rotr(late, 19) ^ (late >> 10));
    store<u32>(at, load<u32>(at, SCHEDULE) + load<u32>(at, SCHEDULE + 4 * 9) + mixed, SCHEDULE + 4 * 16);
  }
  let a = load<u32>(from);
  let b = load<u32>(from, 4);
  let c = load<u32>(from, 8);
  let d = load<u32>(from, 12);
  let e = load<u32>(from, 16);
  let f = load<u32>(from, 20);
  let g = load<u32>(from, 24);
  let h = load<u32>(from, 28);
  for (let at = table; at < table + SCHEDULE; at += 4) {
    const choice = g ^ (e & (f ^ g));
    const majority = (a & b) | (c & (a | b));
    const sum = h + load<u32>(at) + load<u32>(at, SCHEDULE) + choice + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25));
    h = g;
    g = f;
    f = e;
    e = d + sum;
    d = c;
    c = b;
    b = a;
    a = sum + majority + (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22));
  }
  v128.store(to, i32x4.add(v128.load(from), i32x4(a, b, c, d)));
  v128.store(to, i32x4.add(v128.load(from, 16), i32x4(e, f, g, h)), 16);
}

/** Goes on from a state that has taken one block. It pads `data` by up to 72 bytes, and leaves the digest there. */
export function sha256Finish(state: usize, data: usize, length: usize, table: usize): void {
  const end = data + ((length + 72) & ~63);
  for (let at = data + length; at < end - 8; at += 8) store<u64>(at, 0);
  store<u8>(data + length, 0x80);
  store<u64>(end - 8, bswap<u64>(8 * <u64>(64 + length)));
  for (let block = data; block < end; block += 64, state = table + STATE) {
    sha256Block(table + STATE, state, block, table);
  }
  v128.store(data, bigEndian(v128.load(state)));
  v128.store(data, bigEndian(v128.load(state, 16)), 16);
}

@inline
function bigEndian(words: v128): v128 {
  return i8x16.shuffle(words, words, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
}
