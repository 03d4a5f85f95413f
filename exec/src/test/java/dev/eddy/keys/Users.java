package dev.eddy.keys;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// Files of users, each of whose values follows from the user's number.
final class Users {
  static final Schema SCHEMA =
      Schema.builder()
          .add("tenant", DataType.utf8())
          .add("id", DataType.i64())
          .add("score", DataType.f32().nullable())
          .add("bio", DataType.utf8())
          .add("embedding", DataType.list(DataType.f32()))
          .build();

  private Users() {}

  static String tenant(long user) {
    return "t" + user % 7;
  }

  static long id(long user) {
    return (user + 1) * 0x9E3779B97F4A7C15L;
  }

  /// Most are short decimals, and the rest become patches.
  static float score(long user) {
    return user % 11 == 0 ? (float) Math.sqrt((double) user) : (float) (user % 1000) / 4;
  }

  static String bio(long user) {
    return "user " + user + " of many".repeat((int) (user % 3));
  }

  static byte[] bytes(Eddy eddy, int from, int to, UnaryOperator<WriteOptions> options) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (TableWriter writer = options.apply(eddy.write(Channels.newChannel(out), SCHEMA)).open()) {
      for (int user = from; user < to; user++) {
        writer.setString(0, tenant(user)).setLong(1, id(user)).setString(3, bio(user));
        if (user % 13 == 0) {
          writer.setNull(2);
        } else {
          writer.setDouble(2, score(user));
        }
        writer.beginList(4).setDouble(0, user).setDouble(1, -1).endList().endRow();
      }
      writer.commit();
    }
    return out.toByteArray();
  }

  static Path save(Eddy eddy, Path folder, int from, int to, UnaryOperator<WriteOptions> options)
      throws IOException {
    return Files.write(
        folder.resolve("%09d.vortex".formatted(from)), bytes(eddy, from, to, options));
  }

  /// The users of the rest of an execution of all columns, whose values it checks; -1 for a miss.
  static List<Long> checked(Cursor cursor) {
    List<Long> users = new ArrayList<>();
    while (cursor.next()) {
      Batch batch = cursor.batch();
      for (int row = 0; row < batch.rowCount(); row++) {
        users.add(batch.column(1).isNull(row) ? -1 : check(batch, row));
      }
    }
    return users;
  }

  private static long check(Batch batch, int row) {
    long user = (long) batch.lists(4).elements().asFloats().get(batch.lists(4).offset(row));
    boolean right =
        batch.strings(0).contentEquals(row, tenant(user))
            && batch.longs(1).get(row) == id(user)
            && batch.column(2).isNull(row) == (user % 13 == 0)
            && batch.doubles(2).get(row) == (user % 13 == 0 ? 0 : score(user))
            && batch.strings(3).contentEquals(row, bio(user))
            && batch.lists(4).length(row) == 2;
    if (!right) {
      throw new AssertionError("the row of user " + user + " is wrong");
    }
    return user;
  }
}
