package dev.eddy.exec.object;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Schema;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The components of a class of record, and the columns that they stand for. Thread-safe.
public final class RecordShape {
  private static final ClassValue<RecordShape> SHAPES =
      new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
          return new RecordShape(type);
        }
      };

  private final Class<?> type;
  private final RecordComponent[] components;
  private final Method[] accessors;
  private final Constructor<?> constructor;

  private RecordShape(Class<?> type) {
    this.type = type;
    components = requireNonNull(type.getRecordComponents());
    accessors = Stream.of(components).map(RecordComponent::getAccessor).toArray(Method[]::new);
    try {
      constructor =
          type.getDeclaredConstructor(
              Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new LinkageError("every record has a canonical constructor", e);
    }
    if (!constructor.trySetAccessible()
        || !Stream.of(accessors).allMatch(Method::trySetAccessible)) {
      throw new IllegalArgumentException(
          "Eddy cannot reach %s. Add \"opens %s to dev.eddy;\" to its module-info.java"
              .formatted(type.getName(), type.getPackageName()));
    }
  }

  /// @throws IllegalArgumentException if its module hides it
  public static RecordShape of(Class<?> record) {
    return SHAPES.get(record);
  }

  int size() {
    return components.length;
  }

  Type typeOf(int component) {
    return components[component].getGenericType();
  }

  String describe(int component) {
    return type.getSimpleName() + "." + components[component].getName();
  }

  /// For each component, the column of exactly its name; or else the one whose name differs only in
  /// letter case, underscores, hyphens and spaces, as `user_id` does from `userId`.
  ///
  /// @param error makes the exception for a component that has no column, or several
  public int[] match(Schema columns, Function<String, RuntimeException> error) {
    int[] matches = new int[size()];
    for (int i = 0; i < matches.length; i++) {
      String name = components[i].getName();
      int[] found = find(columns, name::equals);
      if (found.length == 0) {
        found = find(columns, column -> folded(column).equalsIgnoreCase(folded(name)));
      }
      if (found.length != 1) {
        throw error.apply(
            "%s matches %s of the columns %s"
                .formatted(describe(i), found.length == 0 ? "none" : "more than one", columns));
      }
      matches[i] = found[0];
    }
    return matches;
  }

  private static int[] find(Schema columns, Predicate<String> wanted) {
    return IntStream.range(0, columns.size()).filter(i -> wanted.test(columns.name(i))).toArray();
  }

  private static String folded(String name) {
    return name.replace("_", "").replace("-", "").replace(" ", "");
  }

  Object make(@Nullable Object[] values) {
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw unwrapped(e);
    }
  }

  @Nullable Object get(Record record, int component) {
    try {
      return accessors[component].invoke(record);
    } catch (ReflectiveOperationException e) {
      throw unwrapped(e);
    }
  }

  /// What a record's own code throws reaches its caller unchanged.
  private static RuntimeException unwrapped(ReflectiveOperationException failure) {
    if (failure.getCause() instanceof Error error) {
      throw error;
    }
    return failure instanceof InvocationTargetException
            && failure.getCause() instanceof RuntimeException own
        ? own
        : new IllegalStateException(failure);
  }
}
