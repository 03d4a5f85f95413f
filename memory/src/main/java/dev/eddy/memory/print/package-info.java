/// Values and rows as text for people: one spelling for each type, and aligned columns.
package dev.eddy.memory.print;
