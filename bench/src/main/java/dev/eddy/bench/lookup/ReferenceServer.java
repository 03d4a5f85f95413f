package dev.eddy.bench.lookup;

import static dev.vortex.api.Expression.and;
import static dev.vortex.api.Expression.between;
import static dev.vortex.api.Expression.binary;
import static dev.vortex.api.Expression.column;
import static dev.vortex.api.Expression.literal;

import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.Features;
import dev.eddy.bench.data.Reference;
import dev.vortex.api.DataSource;
import dev.vortex.api.Expression;
import dev.vortex.api.Expression.BinaryOp;
import dev.vortex.api.ImmutableScanOptions;
import dev.vortex.api.ScanOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/// The Rust reference, through vortex-jni, with the file kept open. It filters and projects, and
/// [Finisher] does the rest. It has no index, so it is told the row of each id for nothing.
final class ReferenceServer implements Server {
  private final Lookup lookup;
  private final DataSource source;
  private final Expression projection;

  ReferenceServer(Lookup lookup, Path file) {
    this.lookup = lookup;
    source = Reference.open(file);
    projection =
        switch (lookup) {
          case BARS -> select("ts", "price", "size");
          case VOLUME -> select("symbol", "size");
          case FEATURES -> select(Features.WANTED.toArray(String[]::new));
          default -> Expression.root();
        };
  }

  private static Expression select(String... columns) {
    return Expression.select(columns, Expression.root());
  }

  @Override
  public void answer(Request request, Tally tally) throws IOException {
    Finisher finisher = Finisher.of(lookup, tally);
    ScanOptions options =
        rows(request).projection(projection).ordered(finisher.needsOrder()).build();
    Reference.scan(source, options, finisher::add);
    finisher.finish();
  }

  private ImmutableScanOptions.Builder rows(Request request) {
    ImmutableScanOptions.Builder options = ScanOptions.builder();
    return switch (lookup) {
      case POINT ->
          options.filter(binary(BinaryOp.EQ, column("l_orderkey"), literal(request.from)));
      case RANGE ->
          options.filter(
              between(
                  column("l_orderkey"), literal(request.from), literal(request.to), false, false));
      case QUOTE ->
          options.filter(
              and(hasSymbol(request), binary(BinaryOp.LTE, column("ts"), time(request.to))));
      case NEWEST, BARS -> options.filter(hasSymbol(request));
      case VOLUME ->
          options.filter(between(column("ts"), time(request.from), time(request.to), false, false));
      case TAKE, FEATURES -> {
        long[] sorted = Arrays.copyOf(request.rows, request.rowsDrawn);
        Arrays.sort(sorted);
        yield options.from(ScanOptions.includeRows(sorted));
      }
    };
  }

  private static Expression hasSymbol(Request request) {
    return binary(BinaryOp.EQ, column("symbol"), literal(request.symbol));
  }

  private static Expression time(long nanos) {
    return Expression.literalTimestamp(nanos, Expression.TimeUnit.NANOSECONDS, null);
  }
}
