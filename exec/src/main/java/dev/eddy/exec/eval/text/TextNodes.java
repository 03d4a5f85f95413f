package dev.eddy.exec.eval.text;

import dev.eddy.encodings.predicate.LetterCase;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.node.BinaryNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.UnaryNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TextFunction;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/// The functions of text that work on many views at a time.
public final class TextNodes {
  private TextNodes() {}

  /// The code points of text, or the elements of a list.
  public static final class Length extends UnaryNode {
    private static final OwnCompilation COUNT_ROWS =
        new OwnCompilation(
            MethodHandles.lookup(), "countRows", Vector.class, Mask.class, Span.class);

    private final Ascii ascii = new Ascii();

    public Length(Term.Call call, ExprNode operand) {
      super(call.type(), operand);
    }

    @Override
    protected void compute(Vector values, Mask live, Vector result, Workspace w) {
      if (values.type().shape() == Shape.VIEWS && ascii.holdsAll(values, live, w)) {
        copyLengths(values, Block.of(w), result.data());
        return;
      }
      result.data().fill(0, 8L * live.length(), 0);
      try {
        COUNT_ROWS.method().invokeExact(values, live, result.data());
      } catch (Throwable e) {
        throw OwnCompilation.rethrow(e);
      }
    }

    private static void copyLengths(Vector text, Block block, Span out) {
      long[] views = block.words;
      long[] lengths = block.x;
      for (int from = 0; from < text.length(); from += Block.LENGTH) {
        int count = Math.min(Block.LENGTH, text.length() - from);
        text.data().copyTo(16L * from, views, 2 * count);
        for (int i = 0; i < count; i++) {
          lengths[i] = (int) views[2 * i];
        }
        out.copyFrom(8L * from, lengths, count);
      }
    }

    @SuppressWarnings("unused") // It is called through COUNT_ROWS.
    private static void countRows(Vector values, Mask live, Span out) {
      boolean text = values.type().shape() == Shape.VIEWS;
      for (int index = 0, words = live.wordCount(); index < words; index++) {
        for (long rest = live.word(index); rest != 0; rest &= rest - 1) {
          int row = 64 * index + Long.numberOfTrailingZeros(rest);
          out.setLong(
              8L * row,
              text
                  ? Text.codePoints(
                      values.byteSpan(row), values.byteOffset(row), values.byteLength(row))
                  : values.listSize(row));
        }
      }
    }
  }

  public static final class ChangeCase extends UnaryNode {
    private final LetterCase wanted;
    private final Ascii ascii = new Ascii();

    public ChangeCase(Term.Call call, ExprNode operand) {
      super(call.type(), operand);
      wanted = call.function() == TextFunction.UPPER ? LetterCase.UPPER : LetterCase.LOWER;
    }

    @Override
    protected void compute(Vector values, Mask live, Vector result, Workspace w) {
      if (!ascii.holdsAll(values, live, w)) {
        changeRows(values, live, result, w.scratch());
        return;
      }
      // ASCII keeps its length, so the strings keep their distances in the buffers.
      long[] words = Block.of(w).words;
      changeViews(values, words, result.data());
      for (int i = 0; i < values.bufferCount(); i++) {
        Span used = ascii.usedPart(values.buffer(i), w.scratch());
        result.addBuffer(changeBuffer(used, words, w.scratch()));
      }
    }

    private void changeViews(Vector text, long[] views, Span out) {
      long shift = ascii.start() << 32;
      for (int from = 0; from < text.length(); from += Block.LENGTH) {
        int count = Math.min(Block.LENGTH, text.length() - from);
        text.data().copyTo(16L * from, views, 2 * count);
        for (int i = 0; i < count; i++) {
          long head = views[2 * i];
          long tail = views[2 * i + 1];
          long isOutside = (Views.INLINE_BYTES - (int) head) >> 31;
          views[2 * i] = head ^ wanted.flips(head >>> 32) << 32;
          views[2 * i + 1] = (tail ^ (wanted.flips(tail) & ~isOutside)) - (shift & isOutside);
        }
        out.copyFrom(16L * from, views, 2 * count);
      }
    }

    private Span changeBuffer(Span buffer, long[] words, Scratch scratch) {
      Span changed = scratch.allocate(buffer.length() + 7);
      for (long at = 0; at < buffer.length(); at += 8L * words.length) {
        int count = Ascii.read(buffer, at, words);
        for (int i = 0; i < count; i++) {
          words[i] ^= wanted.flips(words[i]);
        }
        changed.copyFrom(at, words, count);
      }
      return scratch.slice(changed, 0, buffer.length());
    }

    private void changeRows(Vector values, Mask live, Vector result, Scratch scratch) {
      result.data().fill(0, 16L * live.length(), 0);
      long room = 0;
      for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
        room += LetterCase.room(values.byteLength(row));
      }
      Span bytes = scratch.allocate(Views.checkBufferSize(room));
      result.addBuffer(bytes);
      long start = 0;
      for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
        long end =
            wanted.copy(
                values.byteSpan(row), values.byteOffset(row), values.byteLength(row), bytes, start);
        Views.set(result.data(), row, bytes, 0, start, (int) (end - start));
        start = end;
      }
    }
  }

  public static final class StartsWith extends BinaryNode {
    public StartsWith(Term.Call call, ExprNode text, ExprNode prefix) {
      super(call.type(), text, prefix);
    }

    @Override
    public void computeRow(Vector text, Vector prefix, int row, Vector result, Mask live) {
      int a = compactRow(text, row);
      int b = compactRow(prefix, row);
      int length = prefix.byteLength(b);
      int order =
          Span.compare(
              text.byteSpan(a),
              text.byteOffset(a),
              Math.min(length, text.byteLength(a)),
              prefix.byteSpan(b),
              prefix.byteOffset(b),
              length);
      result.bits().put(row, order == 0);
    }

    /// The first word of each view rules out most rows, and settles a prefix of up to four bytes.
    @Override
    public boolean computeBlock(Vector text, Vector prefix, Vector result, Block block) {
      long[] texts = loadHeads(text, block, block.x);
      long[] prefixes = loadHeads(prefix, block, block.y);
      long[] fails = block.z;
      int count = block.count();
      for (int i = 0; i < count; i++) {
        int length = (int) prefixes[i];
        long differs = ((texts[i] ^ prefixes[i]) >>> 32) & ~(-1L << (8 * Math.min(length, 4)));
        fails[i] = -differs | ((int) texts[i] - length);
      }
      block.storeSigns(fails, true, result.bits());
      for (int i = 0; i < count; i++) {
        if ((fails[i] | ((int) prefixes[i] - 5)) >= 0) {
          computeRow(text, prefix, block.from() + i, result, block.live());
        }
      }
      return true;
    }

    private static long[] loadHeads(Vector values, Block block, long[] heads) {
      int count = block.count();
      if (block.isCompact(values)) {
        Arrays.fill(heads, 0, count, values.data().getLong(0));
      } else {
        long[] views = block.words;
        values.data().copyTo(16L * block.from(), views, 2 * count);
        for (int i = 0; i < count; i++) {
          heads[i] = views[2 * i];
        }
      }
      return heads;
    }
  }
}
