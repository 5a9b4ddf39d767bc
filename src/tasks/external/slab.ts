const SLAB_BYTES = 2 ** 16;

/**
 * Cuts small arrays from shared buffers, since a buffer of its own would cost a message more than all else does.
 * One array keeps its whole buffer alive, so things that live equally long share a slab.
 */
export class Slab {
  private buffer = new ArrayBuffer(0);
  private used = 0;

  floats(length: number): Float32Array {
    const at = this.take(4 * length);
    return new Float32Array(this.buffer, at, length);
  }

  copy(bytes: Uint8Array): Uint8Array {
    const at = this.take(bytes.length);
    const copy = new Uint8Array(this.buffer, at, bytes.length);
    copy.set(bytes);
    return copy;
  }

  /** Gives an offset in `buffer` that suits any type. */
  private take(bytes: number): number {
    if (this.used + bytes > this.buffer.byteLength) {
      this.buffer = new ArrayBuffer(bytes > SLAB_BYTES / 8 ? bytes : SLAB_BYTES);
      this.used = 0;
    }
    const at = this.used;
    this.used += 8 * Math.ceil(bytes / 8);
    return at;
  }
}
