package dev.eddy.fuzz.campaign;

import dev.eddy.encodings.Encodings;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.error.LimitReachedException;
import dev.eddy.io.spill.SpillFile;
import dev.eddy.memory.BufferPool;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.UnmodifiableClassException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import net.bytebuddy.agent.Installer;

/// Rewrites Eddy's classes in this JVM, to count the paths that queries take and to fail chosen
/// allocations and transfers of spill files. The product therefore needs no hooks for these.
public final class Probes {
  /// Each path's name, and the method whose returns count for it. For a method that returns a
  /// boolean or a number, false and 0 do not count: it declined, or ruled nothing out.
  private static final Map<String, String> SHORTCUTS =
      table(
          """
          zones skipped in groups           = exec.scan.column.EnvelopeSearch.ruledOut
          aggregate from a zone map         = exec.scan.ZoneAnswers.absorb
          search of ascending rows          = encodings.array.AscendingRuns.search
          rows shared among threads         = exec.parallel.ParallelScan.share
          part of a segment read            = io.cache.Segment.suitsPartialRead
          top-N bound as a filter           = exec.scan.filter.BoundFilter.narrow
          top-N bound from the last rows    = exec.sort.SortSink.keepOnlyBound
          aggregate by runs                 = exec.aggregate.Runs.lengths
          sort spilled                      = exec.sort.SpilledRuns.take
          runs merged in several passes     = exec.sort.ExternalMerge.mergeGroup
          groups partitioned for speed      = exec.aggregate.Overflow.tryToPartition
          groups evicted                    = exec.aggregate.PartitionedRows.evictGroups
          distinct values set apart         = exec.aggregate.DistinctCount.uncount
          partition split                   = exec.aggregate.PartitionJob.partsNeeded
          partitions folded                 = exec.aggregate.Overflow.fold
          dictionary layout tested by value = exec.scan.column.TakeNode.match
          few rows tested by gathering      = encodings.array.EncodedArray.matchGathered
          rows tested after decoding        = encodings.array.EncodedArray.matchDecoded
          dense rows decoded and compacted  = memory.compute.Vectors.compact
          LIKE on FSST codes                = encodings.fsst.CodeAutomaton.match
          LIKE sieve on FSST codes          = encodings.fsst.CodeSieve.of
          LIKE on OnPair tokens             = encodings.onpair.TokenAutomaton.lift
          LIKE sieve on OnPair tokens       = encodings.onpair.TokenSieve.search
          """);

  private static final String ALLOCATE = BufferPool.class.getName() + ".allocate";
  private static final String TRANSFER = SpillFile.class.getName() + ".transfer";
  private static final String PARSE = Encodings.class.getName() + ".parse";

  private static final ClassDesc TALLY = ClassDesc.of(Tally.class.getName());
  private static final ClassDesc PROBES = ClassDesc.of(Probes.class.getName());
  private static final AtomicLong ALLOCATIONS_UNTIL_FAILURE = new AtomicLong(-1);
  private static final AtomicLong TRANSFERS_UNTIL_FAILURE = new AtomicLong(-1);
  private static final Set<String> NAMES = new TreeSet<>(SHORTCUTS.values());
  private static boolean installed;

  private Probes() {}

  private static Map<String, String> table(String lines) {
    return lines
        .lines()
        .map(line -> line.split(" += "))
        .collect(
            Collectors.toMap(sides -> "dev.eddy." + sides[1], sides -> "shortcut: " + sides[0]));
  }

  /// Fails one off-heap allocation, counting from 0 among those to come; with -1, none.
  static void failAllocation(long number) {
    ALLOCATIONS_UNTIL_FAILURE.set(number);
  }

  static boolean failureIsPending() {
    return ALLOCATIONS_UNTIL_FAILURE.get() >= 0;
  }

  public static void allocating() {
    if (ALLOCATIONS_UNTIL_FAILURE.getAndDecrement() == 0) {
      throw new LimitReachedException("out of memory: a simulated failure");
    }
  }

  /// As [#failAllocation], for the reads and writes of spill files.
  static void failTransfer(long number) {
    TRANSFERS_UNTIL_FAILURE.set(number);
  }

  static boolean transferFailureIsPending() {
    return TRANSFERS_UNTIL_FAILURE.get() >= 0;
  }

  public static void transferring() throws IOException {
    if (TRANSFERS_UNTIL_FAILURE.getAndDecrement() == 0) {
      throw new IOException("a simulated failure");
    }
  }

  public static void parsed(ArrayNode node) {
    String name = "encoding: " + node.encoding();
    // Damage makes up names without end.
    Tally.add(NAMES.contains(name) ? name : "encoding: unknown");
  }

  /// Every name that a probe can add to the [Tally].
  static synchronized Set<String> names() {
    return NAMES;
  }

  static synchronized void install()
      throws ReflectiveOperationException, UnmodifiableClassException {
    if (installed) {
      return;
    }
    installed = true;
    Installer.getInstrumentation().redefineClasses(rewrittenClasses());
  }

  /// Fails if a class or method that a probe names is gone, since the probe would never fire.
  static synchronized ClassDefinition[] rewrittenClasses() throws ClassNotFoundException {
    Set<Class<?>> classes = new HashSet<>(Set.of(BufferPool.class, SpillFile.class));
    for (String method : SHORTCUTS.keySet()) {
      classes.add(Class.forName(method.substring(0, method.lastIndexOf('.'))));
    }
    Class<?> encodings = Encodings.class;
    classes.add(encodings);
    for (PoolEntry entry : parse(encodings).constantPool()) {
      if (entry instanceof StringEntry id
          && id.stringValue().matches("(vortex|fastlanes)\\.\\S+")) {
        NAMES.add("encoding: " + id.stringValue());
      } else if (entry instanceof ClassEntry type && type.asInternalName().endsWith("Array")) {
        classes.add(Class.forName(type.asInternalName().replace('/', '.')));
      }
    }
    Set<String> missing = new TreeSet<>(SHORTCUTS.keySet());
    missing.addAll(List.of(ALLOCATE, TRANSFER, PARSE));
    for (Class<?> type : classes) {
      for (MethodModel method : parse(type).methods()) {
        missing.remove(type.getName() + "." + method.methodName().stringValue());
      }
    }
    if (!missing.isEmpty()) {
      throw new IllegalStateException("probes name methods that do not exist: " + missing);
    }
    return classes.stream()
        .map(type -> new ClassDefinition(type, rewritten(type)))
        .toArray(ClassDefinition[]::new);
  }

  private static ClassModel parse(Class<?> type) {
    try (InputStream bytes = type.getResourceAsStream(type.getSimpleName() + ".class")) {
      return ClassFile.of().parse(bytes.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] rewritten(Class<?> type) {
    return ClassFile.of()
        .transformClass(
            parse(type),
            (out, element) -> {
              CodeTransform probe =
                  element instanceof MethodModel method ? probe(type, method) : null;
              if (probe != null) {
                out.transformMethod((MethodModel) element, MethodTransform.transformingCode(probe));
              } else {
                out.with(element);
              }
            });
  }

  private static CodeTransform probe(Class<?> type, MethodModel method) {
    String name = method.methodName().stringValue();
    String fullName = type.getName() + "." + name;
    if (fullName.equals(ALLOCATE)) {
      return atStart(code -> code.invokestatic(PROBES, "allocating", ConstantDescs.MTD_void));
    }
    if (fullName.equals(TRANSFER)) {
      return atStart(code -> code.invokestatic(PROBES, "transferring", ConstantDescs.MTD_void));
    }
    if (fullName.equals(PARSE)) {
      MethodTypeDesc takesNode = method.methodTypeSymbol().changeReturnType(ConstantDescs.CD_void);
      return atStart(code -> code.aload(0).invokestatic(PROBES, "parsed", takesNode));
    }
    String counted = SHORTCUTS.get(fullName);
    if (counted == null && type.getSuperclass() == EncodedArray.class) {
      counted =
          switch (name) {
            case "decodeRange" -> "decode: " + type.getSimpleName();
            case "gatherRows" -> "gather: " + type.getSimpleName();
            case "matchEncoded" -> "match without decoding: " + type.getSimpleName();
            default -> null;
          };
    }
    return counted == null ? null : countReturns(counted);
  }

  private static CodeTransform atStart(Consumer<CodeBuilder> call) {
    return new CodeTransform() {
      @Override
      public void atStart(CodeBuilder code) {
        call.accept(code);
      }

      @Override
      public void accept(CodeBuilder code, CodeElement element) {
        code.with(element);
      }
    };
  }

  private static CodeTransform countReturns(String name) {
    NAMES.add(name);
    MethodTypeDesc addIf =
        MethodTypeDesc.of(ConstantDescs.CD_void, ConstantDescs.CD_boolean, ConstantDescs.CD_String);
    return (code, element) -> {
      if (element instanceof ReturnInstruction exit) {
        switch (exit.typeKind()) {
          case INT -> code.dup().i2l().lconst_0().lcmp().iconst_1().iand();
          case LONG -> code.dup2().lconst_0().lcmp().iconst_1().iand();
          default -> code.iconst_1();
        }
        code.ldc(name).invokestatic(TALLY, "addIf", addIf);
      }
      code.with(element);
    };
  }
}
