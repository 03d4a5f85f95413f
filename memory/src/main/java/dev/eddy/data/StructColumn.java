package dev.eddy.data;

import dev.eddy.memory.batch.NestedViews;

/// Structs, by field. A field is null wherever its struct is.
public sealed interface StructColumn extends Column, Columns permits NestedViews.Structs {}
