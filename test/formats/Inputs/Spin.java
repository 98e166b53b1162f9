public class Spin {
  static volatile long sink;

  @jdk.jfr.Name("shop.Order")
  static class Order extends jdk.jfr.Event {}

  static void descend(int depth) {
    if (depth > 0)
      descend(depth - 1);
    else
      sink = new byte[1 << 24].length;
  }

  public static void main(String[] arguments) throws Exception {
    try (var recording = new jdk.jfr.Recording()) {
      recording.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
      recording.start();
      descend(6);
      recording.dump(java.nio.file.Path.of(arguments[0]));
      new Order().commit();
      new Order().commit();
      recording.dump(java.nio.file.Path.of(arguments[1]));
    }
  }
}
