// Plays the first move that it finds.
#include <cstdio>
#include <cstring>

int board[8][8];
int mover = 1;

// Returns how many discs a move flips, and flips them if `for_real`.
int flips(int row, int col, bool for_real) {
    int total = 0;
    for (int down = -1; down <= 1; down++) {
        for (int right = -1; right <= 1; right++) {
            int r = row + down, c = col + right, count = 0;
            auto disc = [&] { return r >= 0 && r < 8 && c >= 0 && c < 8 ? board[r][c] : 0; };
            for (; disc() == -mover; r += down, c += right) count++;
            if (disc() != mover) continue;
            total += count;
            for (; for_real && count; count--) board[row + count * down][col + count * right] = mover;
        }
    }
    return total;
}

void play(const char* move) {
    if (std::strcmp(move, "pass")) {
        flips(move[1] - '1', move[0] - 'a', true);
        board[move[1] - '1'][move[0] - 'a'] = mover;
    }
    mover = -mover;
}

int main(int count, char** arguments) {
    board[3][4] = board[4][3] = 1;
    board[3][3] = board[4][4] = -1;
    int mine = std::strcmp(arguments[1], "black") ? -1 : 1;
    for (int at = 2; at < count; at++) play(arguments[at]);
    while (true) {
        char move[8] = "pass";
        if (mover == mine) {
            for (int square = 63; square >= 0; square--) {
                int row = square / 8, col = square % 8;
                if (!board[row][col] && flips(row, col, false)) {
                    std::snprintf(move, sizeof move, "%c%c", 'a' + col, '1' + row);
                }
            }
            std::puts(move);
            std::fflush(stdout);
        } else if (std::scanf("%7s", move) != 1) {
            return 0;
        }
        play(move);
    }
}
