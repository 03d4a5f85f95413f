/// The calendar, and dates and times as text. Nothing here allocates.
package dev.eddy.memory.time;
