package dev.eddy.exec.aggregate;

import dev.eddy.exec.keys.Partitioner;
import dev.eddy.exec.spill.FrameFormat;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.hash.Hash;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// One grouping whose rows an aggregate may partition, and the frames that stand for them.
///
/// The first lane is the aggregate's own. Its rows are numbered as they come, so that its groups
/// can be put back in the order of their first rows. Each `count(DISTINCT)` has a lane of pairs,
/// since one group's values may be too many for one partition.
///
/// @param formats by their kinds
/// @param results the keys and aggregates of each group and then its first row; or each pair's
///   group
record Lane(Grouping grouping, List<FrameFormat> formats, FrameFormat results, long seed) {
  /// The kind of frame that has input rows.
  static final int ROWS = 0;

  /// Groups, as [GroupTable#save] gives them.
  static final int STATES = 1;

  /// From here on, one for each `count(DISTINCT)`: the keys of a group that has one more value.
  static final int COUNTS = 2;

  /// All the lanes of an aggregate.
  ///
  /// @param table any table of that grouping
  static List<Lane> of(Grouping grouping, GroupTable table) {
    List<Type> keys = grouping.keyTypes();
    List<FrameFormat> formats = new ArrayList<>();
    formats.add(new FrameFormat(ROWS, grouping.inputTypes(), true));
    formats.add(new FrameFormat(STATES, concat(keys, table.stateTypes()), true));
    List<Lane> lanes = new ArrayList<>();
    for (DistinctCount distinct : table.distincts()) {
      formats.add(new FrameFormat(formats.size(), keys, false));
      Grouping pairs = grouping.pairsWith(distinct.input);
      List<FrameFormat> ofPairs = List.of(new FrameFormat(ROWS, pairs.inputTypes(), false));
      lanes.add(new Lane(pairs, ofPairs, formats.getLast(), Hash.randomSeed()));
    }
    List<Type> values = grouping.aggregates().stream().map(aggregate -> aggregate.type()).toList();
    FrameFormat results =
        new FrameFormat(0, concat(concat(keys, values), List.of(Type.I64)), false);
    lanes.addFirst(new Lane(grouping, List.copyOf(formats), results, Hash.randomSeed()));
    return List.copyOf(lanes);
  }

  private static List<Type> concat(List<Type> first, List<Type> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  boolean isOfPairs() {
    return formats.size() == 1;
  }

  FrameFormat rows() {
    return formats.get(ROWS);
  }

  /// A pair has no state but itself.
  FrameFormat states() {
    return formats.get(isOfPairs() ? ROWS : STATES);
  }

  /// A chunk for each kind of frame.
  Chunk[] newChunks() {
    return formats.stream().map(format -> new Chunk(format.types().size())).toArray(Chunk[]::new);
  }

  Partitioner newPartitioner(Spill spill) {
    // The pairs of one value then meet, so that a string is numbered once for all its groups.
    int firstKey = isOfPairs() ? grouping.keyCount() - 1 : 0;
    return new Partitioner(formats, grouping.keyTypes(), firstKey, seed, spill);
  }
}
