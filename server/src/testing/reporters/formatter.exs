# An ExUnit formatter that writes a line of JSON for each case. Elixir has had JSON of its own only since 1.18.
defmodule BlastRadius.Formatter do
  use GenServer

  def init(_options), do: {:ok, System.get_env("BLAST_RADIUS_RESULTS")}

  def handle_cast({:test_finished, test}, path) do
    {status, message} = outcome(test)
    group = test.tags[:describe]
    title = String.replace_prefix(Atom.to_string(test.name), Enum.join([test.tags[:test_type] | List.wrap(group)], " ") <> " ", "")
    titles = Enum.map_join(List.wrap(group) ++ [title], ",", &text/1)
    line = ~s({"file":#{text(test.tags.file)},"titles":[#{titles}],"status":"#{status}","message":#{text(message)}}\n)
    File.write!(path, line, [:append])
    {:noreply, path}
  end

  def handle_cast(_event, path), do: {:noreply, path}

  defp outcome(%{state: nil}), do: {"passed", ""}

  defp outcome(%{state: {:failed, failures}} = test),
    do: {"failed", ExUnit.Formatter.format_test_failure(test, failures, 1, 120, fn _key, part -> part end)}

  defp outcome(%{state: {:invalid, _module}}), do: {"failed", "setup_all failed"}
  defp outcome(_test), do: {"skipped", ""}

  defp text(value) do
    escape = fn <<byte>> -> "\\u" <> String.pad_leading(Integer.to_string(byte, 16), 4, "0") end
    ~s(") <> Regex.replace(~r/[\x00-\x1f"\\]/, value, escape) <> ~s(")
  end
end
