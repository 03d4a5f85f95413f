package dev.eddy.testkit.model;

import dev.eddy.Cursor;
import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;

/// Which rows one execution is asked for.
///
/// @param chosen the only rows that it may see, or null for all
public record Request(Access access, RowBitmap chosen) {
  public sealed interface Access {
    void start(Cursor cursor);
  }

  public record Range(long begin, long end) implements Access {
    static Range random(Random random, int rowCount) {
      int begin = random.nextInt(rowCount + 1);
      return switch (random.nextInt(5)) {
        case 0 -> new Range(begin, random.nextInt(begin, rowCount + 3));
        case 1 -> new Range(begin / 4, rowCount - begin / 4);
        default -> new Range(0, Long.MAX_VALUE);
      };
    }

    @Override
    public void start(Cursor cursor) {
      cursor.execute(begin, end);
    }
  }

  record Take(List<Integer> rows) implements Access {
    @Override
    public void start(Cursor cursor) {
      cursor.take(rows.stream().mapToLong(row -> row).toArray(), rows.size());
    }
  }

  record Lookup(Type type, List<Object> keys) implements Access {
    @Override
    public void start(Cursor cursor) {
      cursor.clearKeys();
      for (Object key : keys) {
        if (key instanceof BigDecimal number) {
          cursor.addKey(number.longValue());
        } else if (keys.size() % 2 == 0) {
          cursor.addKey(MemorySegment.ofArray(Plain.bytes(key)), 0, Plain.bytes(key).length);
        } else if (type.kind() == Kind.UUID) {
          ByteBuffer bytes = ByteBuffer.wrap(Plain.bytes(key));
          cursor.addKey(bytes.getLong(), bytes.getLong());
        } else {
          cursor.addKey(Plain.text(key));
        }
      }
      cursor.execute();
    }
  }

  public static Request rows(long begin, long end) {
    return new Request(new Range(begin, end), null);
  }

  public void start(Cursor cursor) {
    access.start(chosen == null ? cursor.clearRows() : chosen.choose(cursor));
  }

  /// Whether it gives the cursor row numbers, which belong to one version of a table.
  public boolean namesRows() {
    return chosen != null
        || access instanceof Take
        || (access instanceof Range range && range.begin() > 0);
  }

  boolean sees(int row) {
    return chosen == null || chosen.rows().get(row);
  }
}
