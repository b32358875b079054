// For check.mjs: makes the call that each line of input names, and prints its result. An app does not need this.

import java.io.File
import java.io.PrintStream

fun main() {
    val (file, out) = File("saved") to PrintStream(System.out, true, "UTF-8")
    lateinit var seat: DealSeat
    System.`in`.bufferedReader().forEachLine { line ->
        val words = line.split("|")
        val result = try {
            when (words[0]) {
                "create" -> seat = DealSeat.create(words[1]) { file.writeText(it) }
                "resume" -> seat = DealSeat.resume(file.readText()) { file.writeText(it) }
                "lockWithoutSecret" -> seat.lockWithoutSecret(words[1], words[2].toInt())
                "dealt" -> seat.dealt(words.drop(2), words[1].toInt())
                "drew" -> seat.drew(words.getOrNull(1))
                "reshuffled" -> seat.reshuffled()
                "gap" -> seat.gap()
            }
            when (words[0]) {
                "commitment" -> seat.commitment
                "lock" -> seat.lock(words[1], words[2].toInt())
                "notes" -> seat.notes()
                "link" -> seat.link(words[1])
                else -> "done"
            }
        } catch (error: RuntimeException) {
            "refused: ${error.message}"
        }
        out.println(result)
    }
}
