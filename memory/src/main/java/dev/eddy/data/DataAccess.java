package dev.eddy.data;

import dev.eddy.memory.Facades;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.BatchViews;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;

/// Lends this package's constructors to the rest of the engine.
final class DataAccess extends Facades {
  @Override
  public DataType wrap(Type type) {
    return new DataType(type);
  }

  @Override
  public Schema wrap(Fields fields) {
    return new Schema(fields);
  }

  @Override
  public Type unwrap(DataType type) {
    return type.type;
  }

  @Override
  public Fields unwrap(Schema schema) {
    return schema.fields;
  }

  @Override
  public BatchViews batchViews(MemoryAccount memory) {
    return new RetainedBatches(memory);
  }
}
