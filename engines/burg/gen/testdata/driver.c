/* Reads trees in prefix order, each node as "op arity", and prints each one's
   cover cost. With an argument it prints the least time to label all, in ns.
   TABLES names the generated file. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct node {
	int op, state;
	struct node *kids[2];
} *NODEPTR_TYPE;

#define OP_LABEL(p) ((p)->op)
#define STATE_LABEL(p) ((p)->state)
#define LEFT_CHILD(p) ((p)->kids[0])
#define RIGHT_CHILD(p) ((p)->kids[1])
#define PANIC printf

#include TABLES

static struct node nodes[1 << 21], *unused = nodes, *trees[1 << 16];

static struct node *read_tree(void) {
	struct node *p = unused++;
	int arity;
	if (scanf("%d %d", &p->op, &arity) != 2)
		return NULL;
	for (int i = 0; i < arity; i++)
		p->kids[i] = read_tree();
	return p;
}

static void reduce(struct node *p, int goal, long sum[4]) {
	struct node *kids[16];
	int rule = burm_rule(p->state, goal);
	burm_kids(p, rule, kids);
	for (int i = 0; i < 4; i++)
		sum[i] += burm_cost[rule][i];
	for (int i = 0; burm_nts[rule][i]; i++)
		reduce(kids[i], burm_nts[rule][i], sum);
}

static long now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000000L + t.tv_nsec;
}

int main(int argc, char **argv) {
	int count = 0;
	(void)argv;
	while ((trees[count] = read_tree()))
		count++;
	if (argc > 1) {
		long best = 1L << 60;
		for (int round = 0; round < 30; round++) {
			long time = now();
			for (int i = 0; i < count; i++)
				burm_label(trees[i]);
			if ((time = now() - time) < best)
				best = time;
		}
		printf("%ld\n", best);
		return 0;
	}
	for (int i = 0; i < count; i++) {
		long sum[4] = {0};
		if (!burm_rule(burm_label(trees[i]), 1)) {
			puts("none");
			continue;
		}
		reduce(trees[i], 1, sum);
		printf("%ld,%ld,%ld,%ld\n", sum[0], sum[1], sum[2], sum[3]);
	}
	return 0;
}
