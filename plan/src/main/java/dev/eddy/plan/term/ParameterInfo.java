package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;

/// What a query knows of one of its parameters.
///
/// @param type that of the value beside it, which decides the setters; the null type takes any
/// @param context where it stands, for messages: `beside price`
/// @param isList whether it stands for any number of values, as in `IN ?`
public record ParameterInfo(int index, Type type, String context, boolean isList) {}
