package dev.eddy.exec.parallel;

import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.ParallelSink;
import dev.eddy.exec.scan.TableScan;
import dev.eddy.plan.term.Term;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// The stages at the start of a pipeline that can run on any run of rows by themselves, as built
/// for one thread.
///
/// @param local null unless the operators lead straight to a [ParallelSink]
/// @param outputs what each column holds after the operators
/// @param keepsRowNumbers whether each row that comes out is one of the scan's, with its number
/// @param isShareable whether other threads can run the operators in this execution
public record Branch(
    TableScan scan,
    List<Operator> operators,
    ParallelSink.@Nullable Local local,
    List<Term> outputs,
    boolean keepsRowNumbers,
    BooleanSupplier isShareable) {}
