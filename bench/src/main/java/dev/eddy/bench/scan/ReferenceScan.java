package dev.eddy.bench.scan;

import static dev.vortex.api.Expression.between;
import static dev.vortex.api.Expression.binary;

import dev.eddy.bench.Contender;
import dev.eddy.bench.checksum.ArrowSums;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.Reference;
import dev.vortex.api.DataSource;
import dev.vortex.api.Expression;
import dev.vortex.api.Expression.BinaryOp;
import dev.vortex.api.ScanOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The Rust reference, through vortex-jni. It is given every advantage that a user could give it:
/// the file stays open, filters and projections are pushed down, batches may come in any order, and
/// values are read straight from Arrow's buffers.
///
/// The binding reads only files, so what Eddy holds in memory it gets on a tmpfs, where there is
/// one.
public final class ReferenceScan implements Contender {
  private static final Path TMPFS = Path.of("/dev/shm");

  private final @Nullable Path copy;
  private final DataSource source;
  private final ScanOptions options;
  private final boolean multiplies;

  public ReferenceScan(Scan scan, Path file) throws IOException {
    boolean fits =
        Files.isDirectory(TMPFS) && Files.getFileStore(TMPFS).getUsableSpace() > Files.size(file);
    copy =
        scan.isInMemory() && fits
            ? Files.copy(
                file,
                Files.createTempFile(TMPFS, "eddy-bench", ".vortex"),
                StandardCopyOption.REPLACE_EXISTING)
            : null;
    source = Reference.open(copy == null ? file : copy);
    Expression[] conjuncts =
        scan.filter().stream().map(ReferenceScan::expression).toArray(Expression[]::new);
    options =
        ScanOptions.builder()
            .projection(Expression.select(scan.columns().toArray(String[]::new), Expression.root()))
            .filter(
                conjuncts.length == 0 ? Optional.empty() : Optional.of(Expression.and(conjuncts)))
            .ordered(false)
            .build();
    multiplies = scan.use() == Scan.Use.PRODUCTS;
  }

  private static Expression expression(Condition condition) {
    Expression column = Expression.column(condition.column());
    Expression value = literal(condition.value());
    return switch (condition.test()) {
      case EQUAL -> binary(BinaryOp.EQ, column, value);
      case BELOW -> binary(BinaryOp.LT, column, value);
      case ABOVE -> binary(BinaryOp.GT, column, value);
      case AT_MOST -> binary(BinaryOp.LTE, column, value);
      case THROUGH -> between(column, value, literal(condition.requireUpper()), false, false);
      case UNTIL -> between(column, value, literal(condition.requireUpper()), false, true);
      case CONTAINS ->
          Expression.like(column, literal("%" + condition.value() + "%"), false, false);
    };
  }

  private static Expression literal(Object constant) {
    return switch (constant) {
      case Long number -> Expression.literal(number.longValue());
      case Integer number -> Expression.literal(number.intValue());
      case Double number -> Expression.literal(number.doubleValue());
      case BigDecimal number ->
          Expression.literalDecimal(number.unscaledValue(), 15, number.scale());
      case LocalDate day -> Expression.literalDate(day.toEpochDay(), Expression.TimeUnit.DAYS);
      default -> Expression.literal((String) constant);
    };
  }

  @Override
  public void run(Tally tally) throws IOException {
    Reference.scan(
        source,
        options,
        batch -> {
          if (multiplies) {
            ArrowSums.addProducts(batch, tally);
          } else {
            ArrowSums.add(batch, 0, batch.getRowCount(), tally);
          }
        });
  }

  @Override
  public void close() throws IOException {
    if (copy != null) {
      Files.delete(copy);
    }
  }
}
