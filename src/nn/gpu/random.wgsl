// One random stream for each thread. random.ts draws the same numbers on the CPU.

const TAU = 6.283185307179586;

var<private> stream: vec4u;

fn avalanche(words: vec4u) -> vec4u {
  var x = (words ^ (words >> vec4(16u))) * 0x85ebca6bu;
  x = (x ^ (x >> vec4(13u))) * 0xc2b2ae35u;
  return x ^ (x >> vec4(16u));
}

fn seedRandom(key: vec4u, first: u32, second: u32) {
  stream = avalanche(avalanche(key + first) + second);
}

// xoshiro128**.
fn randomBits() -> u32 {
  let scaled = stream.y * 5u;
  let third = stream.z ^ stream.x;
  let fourth = stream.w ^ stream.y;
  stream = vec4(stream.x ^ fourth, stream.y ^ third, third ^ (stream.y << 9u), (fourth << 11u) | (fourth >> 21u));
  return ((scaled << 7u) | (scaled >> 25u)) * 9u;
}

// In (0, 1). With 23 bits, float32 holds it exactly.
fn randomUniform() -> f32 {
  return (f32(randomBits() >> 9u) + 0.5) * 0x1p-23f;
}

// An angle's cosine and sine, which WGSL promises only from −π to π.
fn direction(angle: f32) -> vec2f {
  let wrapped = angle - TAU * round(angle / TAU);
  return vec2f(cos(wrapped), sin(wrapped));
}

fn randomDirection() -> vec2f {
  return direction(TAU * randomUniform());
}

// Box and Muller's. Just below 1, a GPU's logarithm may be positive.
fn randomNormal() -> f32 {
  let radius = sqrt(max(0, -2 * log(randomUniform())));
  return radius * randomDirection().x;
}
