package dev.eddy.encodings.workspace;

import dev.eddy.memory.Span;
import dev.eddy.memory.compute.VectorContext;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.vector.Scratch;
import java.util.IdentityHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Everything that decoding needs besides an array: scratch memory, kernels, and the bytes of the
/// segment being read. Each worker has one, and one thread uses it at a time.
public final class Workspace extends VectorContext {
  private final IdentityHashMap<Class<?>, Object> decoders = new IdentityHashMap<>(2);
  private final Span expansion = new Span();
  private Span segment = new Span();
  private Span bytes = segment;
  private @Nullable Expansions expansions;
  private @Nullable PatchIndex patchIndexes;
  private boolean partial;
  private long partsExpanded;

  public Workspace(Scratch scratch, Kernels kernels) {
    super(scratch, kernels);
  }

  /// The segment that the next calls on arrays read.
  public Span bytes() {
    return bytes;
  }

  /// Borrows `bytes`, which must outlive every vector decoded from them.
  public Workspace reading(Span bytes) {
    return reading(bytes, null);
  }

  /// As [#reading(Span)], keeping what is expanded from `bytes` in `expansions`. Without them, each
  /// request expands its frames and pages afresh.
  public Workspace reading(Span bytes, @Nullable Expansions expansions) {
    this.segment = bytes;
    this.bytes = bytes;
    this.expansions = expansions;
    patchIndexes = null;
    partial = false;
    return this;
  }

  /// As [#reading(Span)], where only the bytes that `EncodedArray.locate` has asked for are real.
  /// Nothing but a gather of the rows located may follow.
  public Workspace readingPartially(Span bytes) {
    reading(bytes).partial = true;
    return this;
  }

  /// Borrows the indexes of an array's patches, until it reads other bytes.
  public Workspace knowing(@Nullable PatchIndex indexes) {
    patchIndexes = indexes;
    return this;
  }

  public @Nullable PatchIndex indexOf(Object patches) {
    PatchIndex index = patchIndexes;
    while (index != null && index.patches() != patches) {
      index = index.next();
    }
    return index;
  }

  /// Lists a byte of the segment with the [#prefetcher].
  public void prefetch(long at) {
    prefetcher().add(bytes, at);
  }

  public boolean isReadingPartially() {
    return partial;
  }

  /// Makes [#bytes] return `expanded`, or the segment itself if that is null. Returns the previous
  /// bytes, which the caller must restore.
  public Span redirect(@Nullable Span expanded) {
    Span before = bytes;
    bytes = expanded == null ? segment : expanded;
    return before;
  }

  /// One part of an array of the segment, expanded. It lasts at least as long as scratch memory.
  public Span expanded(Expansions.Source source, int part) {
    if (expansions != null) {
      Span kept = expansions.view(this, source, part, expansion);
      return scratch().slice(kept, 0, kept.length());
    }
    Span out = scratch().allocate(source.expandedBytes(part));
    expand(source, part, out);
    return scratch().slice(out, 0, out.length());
  }

  void expand(Expansions.Source source, int part, Span out) {
    int mark = scratch().mark();
    source.expand(this, part, out);
    scratch().rewind(mark);
    partsExpanded++;
  }

  /// How many parts this workspace has ever expanded.
  public long partsExpanded() {
    return partsExpanded;
  }

  /// This workspace's one instance of a reusable decoder, made when first wanted.
  public <T> T decoder(Class<T> kind, Supplier<T> factory) {
    Object decoder = decoders.get(kind);
    if (decoder == null) {
      decoder = factory.get();
      decoders.put(kind, decoder);
    }
    return kind.cast(decoder);
  }

  /// A view of part of the segment.
  public Span slice(long at, long length) {
    return scratch().slice(bytes, at, length);
  }
}
