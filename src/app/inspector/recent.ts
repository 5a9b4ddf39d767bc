/** Keeps the values used last, up to a total length, and always the newest two. */
export class Recent<Value extends { length: number }> {
  private readonly values = new Map<string, Value>();
  private readonly capacity: number;
  private total = 0;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  async get(key: string, load: () => Promise<Value>): Promise<Value> {
    const value = this.values.get(key) ?? (await load());
    this.drop(key);
    this.values.set(key, value);
    this.total += value.length;
    // A Map lists its keys oldest first.
    for (const oldest of this.values.keys()) {
      if (this.total <= this.capacity || this.values.size <= 2) break;
      this.drop(oldest);
    }
    return value;
  }

  private drop(key: string): void {
    this.total -= this.values.get(key)?.length ?? 0;
    this.values.delete(key);
  }
}
