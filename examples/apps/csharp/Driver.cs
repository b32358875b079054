// For check.mjs: makes the call that each line of input names, and prints its result. An app does not need this.

using System;
using System.IO;
using System.Linq;
using System.Text;

static class Driver
{
    static DealSeat seat;

    static void Store(string text) => File.WriteAllText("saved", text);

    static string Call(string[] words)
    {
        switch (words[0])
        {
            case "commitment": return seat.Commitment;
            case "lock": return seat.Lock(words[1], int.Parse(words[2]));
            case "notes": return seat.Notes();
            case "link": return seat.Link(words[1]);
            case "create": seat = DealSeat.Create(Store, words[1]); break;
            case "resume": seat = DealSeat.Resume(File.ReadAllText("saved"), Store); break;
            case "lockWithoutSecret": seat.LockWithoutSecret(words[1], int.Parse(words[2])); break;
            case "dealt": seat.Dealt(words[2..], int.Parse(words[1])); break;
            case "drew": seat.Drew(words.ElementAtOrDefault(1)); break;
            case "reshuffled": seat.Reshuffled(); break;
            case "gap": seat.Gap(); break;
        }
        return "done";
    }

    static void Main()
    {
        Console.InputEncoding = Console.OutputEncoding = new UTF8Encoding(false);
        for (string line; (line = Console.ReadLine()) != null;)
        {
            try { Console.WriteLine(Call(line.Split('|'))); }
            catch (SystemException error) { Console.WriteLine($"refused: {error.Message}"); }
        }
    }
}
