/// Values, names and types as text: reading them, and printing them.
package dev.eddy.memory.text;
