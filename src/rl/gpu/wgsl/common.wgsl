// Workgroup (x, y) works for team `batch.firstTeam + y`, and has place y in the scratch tensors.

struct Batch { firstTeam: u32, update: u32, rate: f32, unbias: f32 }
struct Team { key: vec4u, blackoutRate: f32 }

// `heard` is 1 if any link is live, and `goal` is the value that the critic should have given.
struct Step { action: f32, reward: f32, ending: f32, heard: f32, value: f32, advantage: f32, goal: f32 }

// `update` counts from 1, and shows that the update ran.
struct Report { successes: f32, finished: f32, gradientNorm: f32, update: f32 }

const ROWS = f32(HORIZON * ENVIRONMENTS);

fn rowAt(place: u32, slot: u32, environment: u32) -> u32 {
  return (place * SLOTS + slot) * PADDED + environment;
}

fn cutSlot(step: u32) -> u32 {
  return HORIZON + 1u + step / MAX_STEPS;
}

fn reportAt(team: u32, update: u32) -> u32 {
  return team * REPORTS + update % REPORTS;
}
