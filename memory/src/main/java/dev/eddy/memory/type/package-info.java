/// Types and schemas as the engine sees them: the API's, with the shape and width of their values.
package dev.eddy.memory.type;
