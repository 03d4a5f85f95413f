package dev.eddy.http;

import java.net.http.HttpRequest;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;

/// One of the caller's headers, whose value may be a secret.
record Header(String name, Supplier<String> value) {
  private static final Set<String> OWN = Set.of("range", "if-range", "if-match", "accept-encoding");

  static void check(String name, String value) {
    if (OWN.contains(name.toLowerCase(Locale.ROOT))) {
      throw new IllegalArgumentException("the source sets the header " + name + " itself");
    }
    // The JDK's messages quote what they refuse, and a bad name may be a whole header line.
    try {
      HttpRequest.newBuilder().header(name, "");
    } catch (IllegalArgumentException _) {
      throw new IllegalArgumentException("a header's name is malformed, or the JDK reserves it");
    }
    try {
      HttpRequest.newBuilder().header(name, value);
    } catch (IllegalArgumentException _) {
      throw new IllegalArgumentException("the value of the header " + name + " is malformed");
    }
  }

  void addTo(HttpRequest.Builder request) throws Setback {
    try {
      request.header(name, value.get());
    } catch (RuntimeException e) {
      throw Setback.lasting(
          "the supplier of the header %s gave no valid value (%s)"
              .formatted(name, e.getClass().getSimpleName()));
    }
  }
}
