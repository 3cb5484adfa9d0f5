#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace bunshin::detail {

/// A node's index plus one, so that 0 is the empty list.
using Link = std::uint32_t;

/// Many short linked lists in one array, which makes them plain data: a clone holds just the head of each of its lists.
/// A node has a `Link next`. Free nodes are reset, so they keep nothing of their past for a hash to see.
template <class Node>
struct Pool {
    std::vector<Node> nodes;
    Link free = 0;

    /// Also its own iterator. Adding to the pool ends it.
    template <class Item>
    struct List {
        Item* nodes;
        Link link;

        List begin() const { return *this; }
        List end() const { return {nodes, 0}; }
        Item& operator*() const { return nodes[link - 1]; }
        void operator++() { link = nodes[link - 1].next; }
        bool operator!=(const List& other) const { return link != other.link; }
    };

    List<Node> list(Link head) { return {nodes.data(), head}; }
    List<const Node> list(Link head) const { return {nodes.data(), head}; }

    template <class Predicate>
    const Node* find(Link head, const Predicate& matches) const {
        for (const Node& node : list(head)) {
            if (matches(node)) return &node;
        }
        return nullptr;
    }
    template <class Predicate>
    Node* find(Link head, const Predicate& matches) {
        return const_cast<Node*>(std::as_const(*this).find(head, matches));
    }

    std::size_t count(Link head) const {
        std::size_t count = 0;
        for (; head != 0; head = nodes[head - 1].next) ++count;
        return count;
    }

    /// `head` must not lie in this pool.
    Node& append(Link& head, Node node) {
        if (free == 0) {
            nodes.emplace_back();
            free = static_cast<Link>(nodes.size());
        }
        const Link link = free;
        free = nodes[link - 1].next;
        Link* tail = &head;
        while (*tail != 0) tail = &nodes[*tail - 1].next;
        *tail = link;
        node.next = 0;
        return nodes[link - 1] = node;
    }

    template <class Predicate>
    void erase_if(Link& head, const Predicate& matches) {
        for (Link* place = &head; *place != 0;) {
            const Link link = *place;
            Node& node = nodes[link - 1];
            if (!matches(node)) {
                place = &node.next;
                continue;
            }
            *place = node.next;
            node = {};
            node.next = free;
            free = link;
        }
    }

    void clear(Link& head) {
        erase_if(head, [](const Node&) { return true; });
    }

    Link copy(Link head) {
        Link copied = 0;
        for (; head != 0; head = nodes[head - 1].next) append(copied, nodes[head - 1]);
        return copied;
    }
};

}  // namespace bunshin::detail
