// The WebAssembly program's memory, as one thread sees it.

/** An address in the memory. WebAssembly passes it as a signed number, which is negative past 2 GiB. */
export type Pointer = number;

export class Memory {
  private whole = Buffer.alloc(0) as Buffer;

  constructor(
    private readonly memory: () => WebAssembly.Memory,
    private readonly allocate: (size: number) => Pointer,
  ) {}

  /** Returns a view of the whole memory. The view is renewed if it does not reach `end`. */
  private upTo(end: number): Buffer {
    if (end > this.whole.length) {
      // Another thread has grown the memory. Growing it by 0 pages updates this thread's buffer.
      this.memory().grow(0);
      this.whole = Buffer.from(this.memory().buffer);
    }
    return this.whole;
  }

  bytes(at: Pointer, size: number): Uint8Array {
    return new Uint8Array(this.upTo((at >>> 0) + size).buffer, at >>> 0, size);
  }

  /** The bytes before the next zero. */
  text(at: Pointer): Buffer {
    const start = at >>> 0;
    let end = start;
    while (this.upTo(end + 1)[end] !== 0) ++end;
    return this.whole.subarray(start, end);
  }

  words(at: Pointer, count: number): Int32Array {
    return new Int32Array(this.upTo((at >>> 0) + 4 * count).buffer, at >>> 0, count);
  }

  longs(at: Pointer, count: number): BigInt64Array {
    return new BigInt64Array(this.upTo((at >>> 0) + 8 * count).buffer, at >>> 0, count);
  }

  /** Fills the `Reply` of host.hpp. Returns false, and leaves it empty, if the memory is full. */
  reply(reply: Pointer, bytes: Uint8Array): boolean {
    const data = this.allocate(bytes.length + 1);
    if (data === 0) return false;
    this.bytes(data, bytes.length).set(bytes);
    this.words(reply, 2).set([data, bytes.length]);
    return true;
  }
}
