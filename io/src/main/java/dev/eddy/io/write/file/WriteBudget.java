package dev.eddy.io.write.file;

/// How one writer divides the memory that it may use.
///
/// @param shared whether other writers or queries need the rest. The writer then gives back
///   whatever it is not using, where otherwise it keeps it for the next chunk
/// @param columnBytes a column that buffers this much writes it at once, even in mid-block
/// @param dictionaryBytes a column's shared dictionary ends before it holds more
/// @param outputBytes small segments are gathered into writes of this size
/// @param compressions how many of the engine's writers may be compressing at once
/// @param queuedBytes how much of its rows it may leave to helpers at a time. No budget depends on
///   whether there are any, since the others decide where chunks end
public record WriteBudget(
    boolean shared,
    long columnBytes,
    long dictionaryBytes,
    long outputBytes,
    int compressions,
    long queuedBytes) {
  private static final long MAX_STEP_BYTES = 1 << 20;
  private static final long MAX_COLUMN_BYTES = 128L << 20;
  private static final long MAX_OUTPUT_BYTES = 128 * 1024;
  private static final long MIN_DICTIONARY_BYTES = 16 * 1024;

  /// Compressing a chunk takes up to about this many times its size in temporary memory.
  private static final int TEMPORARY_PER_BYTE = 16;

  /// With less temporary memory than this for each, fewer and larger compressions do better.
  private static final long BYTES_PER_COMPRESSION = 1 << 20;

  static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

  /// The most of a caller's rows to stage or import at a time, for a writer that may hold `share`.
  public static long stepBytes(long limit, long share) {
    return Math.min(Math.min(MAX_STEP_BYTES, limit / 64), Math.max(share / 16, 1024));
  }

  /// For an engine's only writer. Its `columns` fill at most a quarter of the memory limit, and
  /// compressing the chunks in its queue takes at most another.
  public static WriteBudget alone(long limit, long columns) {
    long columnBytes = limit / Math.max(4 * columns, 2 * TEMPORARY_PER_BYTE);
    return new WriteBudget(
        false,
        Math.clamp(columnBytes, 4096, MAX_COLUMN_BYTES),
        Long.MAX_VALUE,
        MAX_OUTPUT_BYTES,
        PROCESSORS,
        limit / 4 / TEMPORARY_PER_BYTE);
  }

  /// For one of `writers` that may each hold `share` bytes between calls. Together they may use
  /// half as much again while they compress.
  ///
  /// The staged rows and the output get a quarter of the share. Dictionaries get another if that is
  /// enough to be of use. The rest is for the columns' buffers, which can be half as large again as
  /// their content.
  public static WriteBudget within(long share, int writers, long columns) {
    long temporary = share * writers / 2;
    int compressions =
        Math.clamp(temporary / BYTES_PER_COMPRESSION, 1, Math.min(writers, PROCESSORS));
    long perColumn = share / Math.max(columns, 1);
    long dictionaryBytes = perColumn / 4 < MIN_DICTIONARY_BYTES ? 0 : perColumn / 4;
    long rowBytes = (perColumn * 3 / 4 - dictionaryBytes) * 2 / 3;
    long columnBytes = Math.min(rowBytes, temporary / compressions / TEMPORARY_PER_BYTE);
    return new WriteBudget(
        true,
        Math.clamp(columnBytes, 1024, MAX_COLUMN_BYTES),
        dictionaryBytes,
        Math.min(share / 16, MAX_OUTPUT_BYTES),
        compressions,
        0);
  }
}
