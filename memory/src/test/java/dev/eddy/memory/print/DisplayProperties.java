package dev.eddy.memory.print;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.text.TextBuffer;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

class DisplayProperties {
  @Property
  void anyBytesBecomeValidTextWithoutControls(@ForAll @Size(max = 12) byte[] bytes) {
    TextBuffer raw = new TextBuffer();
    for (byte b : bytes) {
      raw.add(b);
    }
    TextBuffer shown = new TextBuffer();
    Display.show(raw, 0, raw.length(), Integer.MAX_VALUE, shown);
    Json.escape(raw, 0, new TextBuffer());
    for (TextBuffer safe : new TextBuffer[] {shown, raw}) {
      assertThat(safe.toString().getBytes(UTF_8)).hasSize(safe.length());
      assertThat(safe.toString().chars()).allMatch(c -> c >= ' ');
    }
  }

  @Example
  void widthsCountTerminalColumns() {
    assertThat(Display.width("é名😀e\u0301ｱ한")).isEqualTo(9);
    assertThat(Display.line("名前名前", 6)).isEqualTo("名前…");
  }
}
