package dev.eddy.memory.text;

/// Prints bytes as a UUID or as Base64, a piece at a time, wherever the caller keeps them.
public final class BinaryFormatter {
  private static final String BASE64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  private BinaryFormatter() {}

  /// Appends byte number `index` of a UUID, after its hyphen if it has one.
  public static void uuidByte(int index, int value, TextBuffer out) {
    out.repeat('-', index == 4 || index == 6 || index == 8 || index == 10 ? 1 : 0).addHex(value, 2);
  }

  /// One of the four characters for a group of bytes. The JDK's encoder takes only whole arrays.
  ///
  /// @param group 24 bits, with the first byte highest and zeros for any that are missing
  /// @param count how many bytes the group has, from 1 to 3
  public static char base64Digit(int group, int count, int index) {
    return index <= count ? BASE64.charAt((group >>> (18 - 6 * index)) & 63) : '=';
  }
}
